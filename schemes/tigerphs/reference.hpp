#pragma once

#include <cstdint>
#include <span>

#include "cpu/primitives.hpp"

namespace gpubench::cpu::plain_tiger {

// One repetition of the making of block Y, from the previous one A and the referenced one R, in
// chunks of C words. f holds the factors of the chain of multiplications, z.
void mix(std::span<const std::uint32_t> f, std::uint32_t& z, EightWords& S, const std::uint32_t* A,
         const std::uint32_t* R, std::uint64_t C, std::span<std::uint32_t> Y);

// The block that block i refers to, where addresses are fixed, and where they come from the 32-bit
// word u.
std::uint64_t sliding_reverse(std::uint64_t i);
std::uint64_t distance_cubed(std::uint64_t i, std::uint64_t u);

}  // namespace gpubench::cpu::plain_tiger
