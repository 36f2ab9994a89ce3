#pragma once

#include <array>
#include <cstdint>

#include "cpu/loops.hpp"

namespace gpubench::cpu {

struct alignas(64) SpongeState {
  std::array<std::uint64_t, 16> words;
};

inline constexpr SpongeState initial_state{
    {0, 0, 0, 0, 0, 0, 0, 0, 0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
     0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b,
     0x5be0cd19137e2179}};

// One hash's part in a pass over a row. Each loop says which rows it takes.
struct RowPass {
  SpongeState* state;
  std::array<std::uint64_t*, 4> rows;
  std::uint64_t last_offset;  // out: of the last random cell read from rows[2], in words
};

using RowLoop = void (*)(RowPass* passes, std::uint64_t columns, std::uint64_t rounds);

struct InterleavedRowLoops {
  RowLoop fill;         // new, last, old, last old
  RowLoop wander;       // a, b, last a, last b
  RowLoop wander_lane;  // a, b, last; b belongs to another lane and is only read
};

// For one sponge, cell width and spin.
struct Lyra2Loops {
  void (*permute)(SpongeState& state, std::uint64_t rounds);
  // A cell's words lie in an order that only these loops know.
  void (*absorb)(SpongeState& state, const std::uint64_t* cell);
  RowLoop first_row;                                            // new
  RowLoop early_row;                                            // new, last
  RowLoop draft_row;                                            // new, last, old
  std::array<InterleavedRowLoops, max_interleave> interleaved;  // by width - 1
};

struct Lyra2Shapes {
  Lyra2Loops (*loops_of)(unsigned sponge, std::uint64_t blocks, unsigned spin);
};

}  // namespace gpubench::cpu
