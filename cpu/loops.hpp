#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The inner loops, compiled once for each instruction set. They see only plain pointers, so that
// no library code is ever compiled with instructions that the machine may lack.
namespace gpubench::cpu {

inline constexpr std::size_t max_interleave = 4;

struct alignas(64) SpongeState {
  std::array<std::uint64_t, 16> words;
};

// One hash's part in a pass over a row. Each loop says which rows it takes.
struct RowPass {
  SpongeState* state;
  std::array<std::uint64_t*, 4> rows;
  std::uint64_t last_column;  // out: the last random column read from rows[2]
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
  RowLoop first_row;                                            // new
  RowLoop early_row;                                            // new, last
  RowLoop draft_row;                                            // new, last, old
  std::array<InterleavedRowLoops, max_interleave> interleaved;  // by width - 1
};

struct Loops {
  std::size_t interleave;  // the widest that has loops
  Lyra2Loops (*lyra2)(unsigned sponge, std::uint64_t blocks, unsigned spin);
};

extern const Loops portable_loops;
extern const Loops sse2_loops;
extern const Loops avx2_loops;
extern const Loops avx512_loops;

}  // namespace gpubench::cpu
