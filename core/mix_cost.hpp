#pragma once

#include <algorithm>
#include <cmath>

// The least that a GPU spends on the parts of a hash. docs/ceilings.md uses these.
namespace gpubench {

inline constexpr double cycles_per_instruction = 4;
// From the chip's own memory, once the address is known. It really takes about 24.
inline constexpr double cycles_per_read = 20;
// The same where the address must first be made from a word that another thread holds. The
// sources in tools/timing/warp.py give 29 before the crossing. None was measured by us.
inline constexpr double cycles_per_crossing_read = 30;

// As a share of one read. Among few values, a tree of selections is quicker.
inline double reads_to_choose_among(double values, double read_cycles = cycles_per_read) {
  return std::min(1.0, std::log2(values) * cycles_per_instruction / read_cycles);
}

// Instructions in one `mix` of BLAKE2b or BlaMka.
struct MixCost {
  double operations;
  double chain;
};

// Four additions, four xors and three rotations (that by 32 is free), each of two halves. On the
// chain each counts once, as a 64-bit adder would have it; without one, fused rotations give 12.
inline constexpr MixCost blake2b_mix{.operations = 2 * (4 + 4 + 3), .chain = 4 + 4 + 3};

// x + y + 2·xl·yl is x + yl·(2·xl + 1) + 2³²·yh, and x is ready first: a wide multiply-add and an
// addition. After the rotation by 32, yh is ready early too, which hides one addition.
inline constexpr MixCost blamka_mix{.operations = blake2b_mix.operations + 4,
                                    .chain = blake2b_mix.chain + 3};

}  // namespace gpubench
