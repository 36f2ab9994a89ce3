#pragma once

#include <string_view>

namespace gpubench::ceiling {

// A data file of this folder, as the build found it.
std::string_view embedded_file(std::string_view name);

}  // namespace gpubench::ceiling
