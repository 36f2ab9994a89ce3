#pragma once

#include <array>
#include <cstdint>

#include "cpu/loops.hpp"

namespace gpubench::cpu {

// An Argon2 block part way through its compression: the result is the xor of the two.
struct alignas(64) Argon2Work {
  std::array<std::uint64_t, 128> mixed;
  std::array<std::uint64_t, 128> carried;
};

// Together they give old ^ G(x, y). Its first word is settled after `begin`.
struct Argon2Loops {
  void (*begin)(Argon2Work&, const std::uint64_t* x, const std::uint64_t* y,
                const std::uint64_t* old);
  void (*end)(Argon2Work&, std::uint64_t* out);
};

}  // namespace gpubench::cpu
