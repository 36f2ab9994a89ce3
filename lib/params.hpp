#pragma once

#include "lyra2.h"
#include "schemes/lyra2/shape.hpp"

namespace gpubench::lib {

// The first fault, or LYRA2_OK. It accepts just what Lyra2Params does.
lyra2_status check(const lyra2_params* params);

// Of parameters that passed `check`.
Lyra2Shape shape_of(const lyra2_params& params, std::size_t hash_bytes);
std::size_t matrix_bytes(const lyra2_params& params);

}  // namespace gpubench::lib
