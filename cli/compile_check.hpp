#pragma once

#include "cli/command.hpp"
#include "measure/records/files/vectors.hpp"

namespace gpubench {

// `verify --compile-for`. Returns the exit code.
int check_compiling(const Arguments& arguments, const std::vector<KnownAnswer>& answers);

}  // namespace gpubench
