#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace gpubench::gpu {

// The built-in text of every kernel file and of the two preludes, by its name without a folder.
std::vector<std::string> embedded_names();
std::string_view embedded_file(std::string_view name);

// Each file, or its edited copy, after a directive that makes a compiler name its own lines.
std::string joined_files(const std::vector<std::string>& names, const KernelEdits& edits = {});

}  // namespace gpubench::gpu
