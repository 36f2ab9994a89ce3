#include "schemes/lyra2_v1/loops.hpp"

#include <cstring>

#include GPUBENCH_ISA_HEADER
#include "schemes/lyra2/sponge.hpp"

namespace gpubench::cpu {

// `width` whole hashes in step. The coins' rows are so short that the states must stay in registers
// from one row to the next.
template <class Row, std::size_t width>
class V1Hashes {
 public:
  GPUBENCH_HOT_LOOP static void hash(const V1Costs& costs, const V1Job* jobs) {
    V1Hashes hashes(costs, jobs);
    hashes.start();
    hashes.set_up();
    hashes.finish(hashes.wander());
  }

 private:
  static constexpr std::uint64_t blocks = 12;
  using Words = Cell<Row, blocks>;
  using Offsets = std::array<std::uint64_t, width>;  // in words, within each matrix

  V1Hashes(const V1Costs& costs, const V1Job* jobs)
      : p_(costs), row_words_(costs.columns * blocks) {
    unrolled<width>([&](std::size_t i) { jobs_[i] = jobs[i]; });
  }

  [[nodiscard]] std::uint64_t* at(std::size_t i, std::uint64_t offset) const {
    return jobs_[i].matrix + offset;
  }

  void start() {
    unrolled<width>([&](std::size_t i) { states_.load(i, initial_state); });
    for (std::uint64_t done = 0; done < p_.message_words; done += 8) {
      unrolled<width>([&](std::size_t i) {
        alignas(32) std::array<std::uint64_t, 8> block;
        std::memcpy(block.data(), jobs_[i].message + 8 * done, sizeof block);
        states_.absorb(
            i, {Row::load(block.data()).reordered(), Row::load(&block[4]).reordered(), Row{}});
      });
      states_.permute(12);
    }
  }

  template <bool revisits>
  void fill(std::uint64_t row, std::uint64_t old) {
    const std::uint64_t last = (row - 1) * row_words_;
    for (std::uint64_t column = 0; column < row_words_; column += blocks) {
      const std::uint64_t mirror = (row + 1) * row_words_ - blocks - column;
      const std::uint64_t revisited = old * row_words_ + column;
      unrolled<width>([&](std::size_t i) {
        const Words cell = Words::load(at(i, last + column));
        states_.absorb(i, revisits ? cell + Words::load(at(i, revisited)) : cell);
        if (revisits) Words::fetch_soon(at(i, revisited + Words::words_ahead));
        if (revisits) Words::fetch_soon(at(i, mirror - Words::words_ahead));
      });
      states_.permute(1);
      unrolled<width>([&](std::size_t i) {
        (Words::load(at(i, last + column)) ^ states_.rate(i)).store(at(i, mirror));
        if (revisits) states_.spun(i).xor_into(at(i, revisited));
      });
    }
  }

  void set_up() {
    for (std::uint64_t left = row_words_; left > 0; left -= blocks) {
      unrolled<width>([&](std::size_t i) { states_.rate(i).store(at(i, left - blocks)); });
      states_.permute(1);
    }
    fill<false>(1, 0);
    for (std::uint64_t row = 2, window = 2, stride = 1, old = 0; row < p_.rows; ++row) {
      fill<true>(row, old);
      old = (old + stride) & (window - 1);
      if (old != 0) continue;
      stride = std::countr_zero(window) % 2 == 1 ? window + 1 : window - 1;
      window *= 2;
    }
  }

  [[nodiscard]] std::uint64_t modulo_rows(std::uint64_t x) const {
    return (p_.rows & (p_.rows - 1)) == 0 ? x & (p_.rows - 1) : x % p_.rows;
  }

  std::uint64_t draw(std::size_t i, std::uint64_t& index) const {
    if (!p_.follows_index) return modulo_rows(states_.rate(i).x.template word<0>());
    SpongeState state;
    states_.store(i, state);
    index = state.words[index] % 16;
    return modulo_rows(state.words[index]);
  }

  // Gives the rows that were drawn last. Cells are updated in the specified order, so rows may
  // alias.
  Offsets wander() {
    Offsets drawn{};
    Offsets indices{};
    std::uint64_t last = (p_.rows - 1) * row_words_;
    std::uint64_t row = 0;
    for (std::uint64_t pass = 1; pass <= p_.passes; pass += row == 0 ? 1 : 0) {
      unrolled<width>([&](std::size_t i) { drawn[i] = draw(i, indices[i]) * row_words_; });
      const std::uint64_t own = row * row_words_;
      for (std::uint64_t column = 0; column < row_words_; column += blocks) {
        unrolled<width>([&](std::size_t i) {
          states_.absorb(i,
                         Words::load(at(i, last + column)) + Words::load(at(i, drawn[i] + column)));
          Words::fetch_soon(at(i, drawn[i] + column + Words::words_ahead));
          Words::fetch_soon(at(i, own + column + Words::words_ahead));
        });
        states_.permute(1);
        unrolled<width>([&](std::size_t i) {
          states_.rate(i).xor_into(at(i, own + column));
          states_.spun(i).xor_into(at(i, drawn[i] + column));
        });
      }
      last = own;
      row = modulo_rows(pass % 2 == 1 ? row + p_.rows / 2 - 1 : row - 1);
    }
    return drawn;
  }

  void finish(const Offsets& drawn) {
    unrolled<width>([&](std::size_t i) { states_.absorb(i, Words::load(at(i, drawn[i]))); });
    for (std::uint64_t done = 0; done < p_.outlen; done += 8 * blocks) {
      states_.permute(12);
      const std::uint64_t count = p_.outlen - done < 8 * blocks ? p_.outlen - done : 8 * blocks;
      std::array<SpongeState, width> words;
      unrolled<width>([&](std::size_t i) { states_.store(i, words[i]); });
      for (std::size_t i = 0; i < width; ++i)
        std::memcpy(jobs_[i].output + done, words[i].words.data(), count);
    }
  }

  V1Costs p_;
  std::uint64_t row_words_;
  std::array<V1Job, width> jobs_;
  Sponges<Row, 0, blocks, 11, width> states_;
};

template <class Row, std::size_t... i>
constexpr Lyra2V1Loops each_v1_width(std::index_sequence<i...> /*indices*/) {
  return {{V1Hashes<Row, i + 1>::hash...}};
}

template <>
const Lyra2V1Loops& compiled_loops<Lyra2V1Loops, compiled_isa>() {
  using Row = IsaRow::Woven;
  static constexpr Lyra2V1Loops loops =
      each_v1_width<Row>(std::make_index_sequence<Row::interleave>{});
  return loops;
}

}  // namespace gpubench::cpu
