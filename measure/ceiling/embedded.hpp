#pragma once

#include "core/params.hpp"

namespace gpubench::ceiling {

// A data file of this folder, as the build found it.
std::string_view embedded_file(std::string_view name);
// Those of such a CSV, by heading, without their empty cells.
std::vector<Settings> embedded_rows(const std::string& name);

}  // namespace gpubench::ceiling
