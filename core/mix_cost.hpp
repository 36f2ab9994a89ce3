#pragma once

// 32-bit instructions in one `mix` of BLAKE2b or BlaMka, for the ceilings.
namespace gpubench {

struct MixCost {
  double operations;
  double chain;
};

// Four additions, four xors and three rotations (that by 32 is free), each of two halves. On the
// chain an addition is two deep, because of its carry.
inline constexpr MixCost blake2b_mix{.operations = 2 * (4 + 4 + 3), .chain = 4 * 2 + 4 + 3};

// Each addition gains two wide multiply-adds, which can run side by side.
inline constexpr MixCost blamka_mix{.operations = blake2b_mix.operations + 4 * 2,
                                    .chain = blake2b_mix.chain + 4};

}  // namespace gpubench
