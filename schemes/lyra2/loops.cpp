#include "schemes/lyra2/loops.hpp"

#include GPUBENCH_ISA_HEADER
#include "schemes/lyra2/sponge.hpp"

namespace gpubench::cpu {

// Lyra2's passes over one row, for `width` hashes in step. Cells are read and written in the
// order of the specification, so rows may alias.
template <class Row, unsigned sponge, std::uint64_t blocks, unsigned spin, std::size_t width>
struct RowLoops {
  using States = Sponges<Row, sponge, blocks, spin, width>;
  using Words = Cell<Row, blocks>;
  using Rows = std::array<std::uint64_t*, 4>;

  // For each column: absorb `gather`, permute, then `scatter`. Both take the states, the hash's
  // index, its rows and the column's offset; `scatter` also takes that of its mirror image.
  template <class Gather, class Scatter>
  static void pass(RowPass* passes, std::uint64_t columns, std::uint64_t rounds, Gather gather,
                   Scatter scatter) {
    States states;
    std::array<Rows, width> rows;
    unrolled<width>([&](std::size_t i) {
      states.load(i, *passes[i].state);
      rows[i] = passes[i].rows;
    });
    const std::uint64_t last = (columns - 1) * blocks;
    for (std::uint64_t at = 0; at <= last; at += blocks) {
      unrolled<width>([&](std::size_t i) { states.absorb(i, gather(states, i, rows[i], at)); });
      states.permute(rounds);
      unrolled<width>([&](std::size_t i) { scatter(states, i, rows[i], at, last - at); });
    }
    unrolled<width>([&](std::size_t i) { states.store(i, *passes[i].state); });
  }

  GPUBENCH_HOT_LOOP static void permute(SpongeState& state, std::uint64_t rounds) {
    States states;
    states.load(0, state);
    states.permute(rounds);
    states.store(0, state);
  }

  GPUBENCH_HOT_LOOP static void absorb(SpongeState& state, const std::uint64_t* cell) {
    States states;
    states.load(0, state);
    states.absorb(0, Words::load(cell));
    states.store(0, state);
  }

  GPUBENCH_HOT_LOOP static void first_row(RowPass* passes, std::uint64_t columns,
                                          std::uint64_t rounds) {
    States states;
    states.load(0, *passes->state);
    for (std::uint64_t column = columns; column-- > 0;) {
      states.rate(0).store(passes->rows[0] + column * blocks);
      states.permute(rounds);
    }
    states.store(0, *passes->state);
  }

  // A new row from `inputs` earlier ones.
  template <int inputs>
  GPUBENCH_HOT_LOOP static void fill(RowPass* passes, std::uint64_t columns, std::uint64_t rounds) {
    pass(
        passes, columns, rounds,
        [](const States&, std::size_t, const Rows& rows, std::uint64_t at) {
          Words sum = Words::load(rows[1] + at);
          if constexpr (inputs > 1) {
            Words::fetch_soon(rows[2] + at + Words::words_ahead);
            sum = sum + Words::load(rows[2] + at);
          }
          if constexpr (inputs > 2) sum = sum + Words::load(rows[3] + at);
          return sum;
        },
        [](const States& states, std::size_t i, const Rows& rows, std::uint64_t at,
           std::uint64_t mirror) {
          if constexpr (inputs > 1) Words::fetch_soon(rows[0] + mirror - Words::words_ahead);
          (Words::load(rows[1] + at) ^ states.rate(i)).store(rows[0] + mirror);
          if constexpr (inputs > 1) states.spun(i).xor_into(rows[2] + at);
        });
  }

  // The offset of a random column. With a power of two of columns that is a rotation, a mask and
  // one address instruction; the empty asm keeps the compiler from making it longer.
  template <unsigned index>
  static std::uint64_t chosen_cell(const States& states, std::size_t i, std::uint64_t columns) {
    constexpr int bits = std::countr_zero(blocks);
    const std::uint64_t mask = columns - 1;
    if (__builtin_expect(static_cast<long>(columns & mask), 0) != 0)
      return states.template choice<index>(i, 0) % columns * blocks;
    std::uint64_t scaled = states.template choice<index>(i, bits) & mask << bits;
    asm("" : "+r"(scaled));
    return scaled * (blocks >> bits);
  }

  template <bool alone>
  GPUBENCH_HOT_LOOP static void wander(RowPass* passes, std::uint64_t columns,
                                       std::uint64_t rounds) {
    pass(
        passes, columns, rounds,
        [=](const States& states, std::size_t i, const Rows& rows, std::uint64_t at) {
          const std::uint64_t first = chosen_cell<alone ? 0 : 2>(states, i, columns);
          const std::uint64_t second = alone ? chosen_cell<2>(states, i, columns) : 0;
          Words::fetch_soon(rows[0] + at + Words::words_ahead);
          Words::fetch_soon(rows[1] + at + Words::words_ahead);
          // Only the drafts ask for it, and they have this one shape.
          if constexpr (alone && sponge == 0 && blocks == 12) passes[i].last_offset = first;
          const Words sum = Words::load(rows[0] + at) + Words::load(rows[1] + at);
          if constexpr (!alone) return sum + Words::load(rows[2] + first);
          // The cell whose column is known last is added last.
          if constexpr (spin == 4)
            return sum + Words::load(rows[3] + second) + Words::load(rows[2] + first);
          return sum + Words::load(rows[2] + first) + Words::load(rows[3] + second);
        },
        [](const States& states, std::size_t i, const Rows& rows, std::uint64_t at, std::uint64_t) {
          states.rate(i).xor_into(rows[0] + at);
          if constexpr (alone) states.spun(i).xor_into(rows[1] + at);
        });
  }

  static InterleavedRowLoops interleaved() { return {fill<3>, wander<true>, wander<false>}; }
};

template <class Row, unsigned sponge, std::uint64_t blocks, unsigned spin, std::size_t... i>
std::array<InterleavedRowLoops, max_interleave> each_width(std::index_sequence<i...> /*indices*/) {
  return {RowLoops<Row, sponge, blocks, spin, i + 1>::interleaved()...};
}

template <class Row, unsigned sponge, std::uint64_t blocks, unsigned spin = 2>
Lyra2Loops loops_for_shape() {
  using One = RowLoops<Row, sponge, blocks, spin, 1>;
  Lyra2Loops loops{.permute = One::permute,
                   .absorb = One::absorb,
                   .first_row = One::first_row,
                   .early_row = One::template fill<1>,
                   .draft_row = nullptr,
                   .interleaved = each_width<Row, sponge, blocks, spin>(
                       std::make_index_sequence<Row::interleave>{})};
  if constexpr (sponge == 0 && blocks == 12) loops.draft_row = One::template fill<2>;
  return loops;
}

template <class Row, unsigned sponge>
Lyra2Loops loops_for_sponge(std::uint64_t blocks) {
  if (blocks == 8) return loops_for_shape<Row, sponge, 8>();
  return blocks == 10 ? loops_for_shape<Row, sponge, 10>() : loops_for_shape<Row, sponge, 12>();
}

template <class Row>
Lyra2Loops lyra2_loops(unsigned sponge, std::uint64_t blocks, unsigned spin) {
  if (spin == 4) return loops_for_shape<Row, 0, 12, 4>();
  if (sponge == 0) return loops_for_sponge<Row, 0>(blocks);
  return sponge == 1 ? loops_for_sponge<Row, 1>(blocks) : loops_for_sponge<Row, 2>(blocks);
}

template <>
const Lyra2Shapes& compiled_loops<Lyra2Shapes, compiled_isa>() {
  static constexpr Lyra2Shapes loops{lyra2_loops<IsaRow::Woven>};
  return loops;
}

}  // namespace gpubench::cpu
