#pragma once

#include "tests/cuda/ptx/program.hpp"

// The instructions that touch memory or its addresses.
namespace ptx {

void load(const Instruction& in, Warp& warp, Lanes lanes);
void store(const Instruction& in, Warp& warp, Lanes lanes);
void to_generic(const Instruction& in, Warp& warp, Lanes lanes);
void from_generic(const Instruction& in, Warp& warp, Lanes lanes);

// A card may read and write at any time until a copy is awaited. So its target is garbage until
// then, and stays so if the source has changed meanwhile.
void start_copy(const Instruction& in, Warp& warp, Lanes lanes);
void commit_copies(const Instruction& in, Warp& warp, Lanes lanes);
void await_copy_groups(const Instruction& in, Warp& warp, Lanes lanes);
void await_all_copies(const Instruction& in, Warp& warp, Lanes lanes);

}  // namespace ptx
