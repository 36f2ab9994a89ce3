#pragma once

#include <cstdint>

namespace gpubench::cpu::plain_tiger {

// The block that block i refers to, where addresses are fixed, and where they come from the 32-bit
// word u.
std::uint64_t sliding_reverse(std::uint64_t i);
std::uint64_t distance_cubed(std::uint64_t i, std::uint64_t u);

}  // namespace gpubench::cpu::plain_tiger
