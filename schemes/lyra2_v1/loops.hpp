#pragma once

#include "schemes/lyra2/loops.hpp"

namespace gpubench::cpu {

// Plain numbers and pointers, so that code for one instruction set shares no function with another.
struct V1Costs {
  std::uint64_t rows;
  std::uint64_t columns;
  std::uint64_t passes;
  bool follows_index;  // Lyra2REv3's way to draw a row
  std::uint64_t message_words;
  std::uint64_t outlen;
};

struct V1Job {
  const std::uint8_t* message;
  std::uint64_t* matrix;
  std::uint8_t* output;
};

struct Lyra2V1Loops {
  using Hashes = void (*)(const V1Costs&, const V1Job* jobs);
  std::array<Hashes, max_interleave> by_width;
};

}  // namespace gpubench::cpu
