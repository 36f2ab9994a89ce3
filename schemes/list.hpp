#pragma once

#include "core/scheme.hpp"

namespace gpubench {

// In the order of schemes/CMakeLists.txt. The first is the default.
const std::vector<Scheme>& schemes();
// Throws a UsageError that lists the names.
const Scheme& find_scheme(std::string_view name);

}  // namespace gpubench
