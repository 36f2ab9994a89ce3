#pragma once

#include "cpu/engine.hpp"

namespace gpubench::cpu {

// Lyra2's order of rows and meetings. The work on each row is in loops.hpp.
void lyra2_hash(const Params& params, const Loops& loops, std::span<const Job> jobs, Team& team);

}  // namespace gpubench::cpu
