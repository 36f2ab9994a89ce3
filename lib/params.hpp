#pragma once

#include "lyra2.h"
#include "schemes/lyra2/shape.hpp"

namespace gpubench::lib {

// The first fault, or LYRA2_OK. It accepts just what Lyra2Params does.
lyra2_status check(const lyra2_params* params);

// For a shape whose counts fit 32 bits.
lyra2_params params_of(const Lyra2Shape& shape);
// What valid parameters ask for, even if no machine has it. A figure that overflows is the most.
lyra2_limits demands_of(const lyra2_params& params);
// The first limit that they pass, or LYRA2_OK.
lyra2_status check(const lyra2_params& params, const lyra2_limits& limits);

// Of parameters that passed `check`.
Lyra2Shape shape_of(const lyra2_params& params, std::size_t hash_bytes);
std::size_t matrix_bytes(const lyra2_params& params);

}  // namespace gpubench::lib
