#pragma once

#include "core/params.hpp"

namespace gpubench::cpu {

// Lyra2 as docs/lyra2.md states it, with nothing done for speed.
Bytes lyra2_reference(const Params& params, const Input& input);

}  // namespace gpubench::cpu
