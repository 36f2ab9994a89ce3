#include "schemes/argon2/loops.hpp"

#include GPUBENCH_ISA_HEADER
#include "cpu/blake2_round.hpp"

namespace gpubench::cpu {

// Argon2's compression, two BlaMka rounds at a time.
template <class Row>
struct Argon2Compression {
  using Grids = std::array<Grid<Row>, 2>;

  template <class Function>
  static void each_row(Grids& grids, Function f) {
    unrolled<2>([&](std::size_t g) {
      f(grids[g].a, g, 0U);
      f(grids[g].b, g, 1U);
      f(grids[g].c, g, 2U);
      f(grids[g].d, g, 3U);
    });
  }

  // Columns `first` and the next, in place. A grid row is two words from each of two block rows.
  static void mix_two_columns(std::uint64_t* words, std::size_t first) {
    Grids grids;
    each_row(grids, [&](Row& row, std::size_t g, std::size_t k) {
      const std::uint64_t* at = words + 32 * k + 2 * (first + g);
      row = Row::load_halves(at, at + 16);
    });
    blake2_round<true>(grids);
    each_row(grids, [&](const Row& row, std::size_t g, std::size_t k) {
      std::uint64_t* at = words + 32 * k + 2 * (first + g);
      row.store_halves(at, at + 16);
    });
  }

  GPUBENCH_HOT_LOOP static void begin(Argon2Work& work, const std::uint64_t* x,
                                      const std::uint64_t* y, const std::uint64_t* old) {
    for (std::size_t first = 0; first < 128; first += 32) {
      Grids grids;
      each_row(grids, [&](Row& row, std::size_t g, std::size_t k) {
        const std::size_t at = first + 16 * g + 4 * k;
        row = Row::load(x + at) ^ Row::load(y + at);
        (row ^ Row::load(old + at)).store(work.carried.data() + at);
      });
      blake2_round<true>(grids);
      each_row(grids, [&](const Row& row, std::size_t g, std::size_t k) {
        row.store(work.mixed.data() + first + 16 * g + 4 * k);
      });
    }
    mix_two_columns(work.mixed.data(), 0);
  }

  GPUBENCH_HOT_LOOP static void end(Argon2Work& work, std::uint64_t* out) {
    for (std::size_t first = 2; first < 8; first += 2) mix_two_columns(work.mixed.data(), first);
    for (std::size_t at = 0; at < 128; at += 4) {
      (Row::load(work.mixed.data() + at) ^ Row::load(work.carried.data() + at)).store(out + at);
    }
  }
};

template <>
const Argon2Loops& compiled_loops<Argon2Loops, compiled_isa>() {
  static constexpr Argon2Loops loops{Argon2Compression<IsaRow>::begin,
                                     Argon2Compression<IsaRow>::end};
  return loops;
}

}  // namespace gpubench::cpu
