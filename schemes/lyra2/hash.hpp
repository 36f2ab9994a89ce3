#pragma once

#include "cpu/engine.hpp"
#include "schemes/lyra2/shape.hpp"

namespace gpubench::cpu {

// What both the program and liblyra2 run. It wipes the sponges and its copies of the password,
// even if it throws. The matrix is the caller's to wipe.
void lyra2_hash_jobs(const Lyra2Shape& shape, Isa isa, std::span<const Job> jobs, Team& team);

}  // namespace gpubench::cpu
