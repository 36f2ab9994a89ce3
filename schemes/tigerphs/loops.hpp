#pragma once

#include <array>
#include <cstdint>

#include "cpu/loops.hpp"

namespace gpubench::cpu {

// One TigerPHS block. Everything is aligned to 32 bytes.
struct TigerMix {
  std::uint32_t* state;
  const std::uint32_t* previous;
  const std::uint32_t* referenced;
  std::uint32_t* out;
  std::uint64_t words;
  std::uint64_t chunk_words;
  std::uint64_t repetitions;
};

// Returns the end of the multiplication chain.
using TigerLoop = std::uint32_t (*)(const TigerMix&);

using TigerLoops = std::array<TigerLoop, 9>;  // by the number of multiplications

}  // namespace gpubench::cpu
