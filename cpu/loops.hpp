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

// An Argon2 block part way through its compression: the result is the xor of the two.
struct alignas(64) Argon2Work {
  std::array<std::uint64_t, 128> mixed;
  std::array<std::uint64_t, 128> carried;
};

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

struct Loops {
  std::size_t interleave;  // the widest that has loops
  Lyra2Loops (*lyra2)(unsigned sponge, std::uint64_t blocks, unsigned spin);
  // Together they give old ^ G(x, y). Its first word is settled after `argon2_begin`.
  void (*argon2_begin)(Argon2Work&, const std::uint64_t* x, const std::uint64_t* y,
                       const std::uint64_t* old);
  void (*argon2_end)(Argon2Work&, std::uint64_t* out);
  std::array<TigerLoop, 9> tiger_mix;  // by the number of multiplications
};

extern const Loops portable_loops;
extern const Loops sse2_loops;
extern const Loops avx2_loops;
extern const Loops avx512_loops;

}  // namespace gpubench::cpu
