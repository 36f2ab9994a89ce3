#pragma once

#include <string>
#include <vector>

namespace gpubench::foreign {

// "blake2b:HEX" of those paths that are files, so that a record tells a rebuilt library or program
// from the one before. Empty if none is.
std::string fingerprint(const std::vector<std::string>& paths);

// "Clang" or "GCC", by the mark that each leaves in a library; empty if it was stripped of that.
std::string compiler_of(const std::string& path);

}  // namespace gpubench::foreign
