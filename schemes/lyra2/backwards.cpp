#include "schemes/lyra2/backwards.hpp"

#include <algorithm>
#include <bit>

#include "core/mix_cost.hpp"

namespace gpubench::tradeoff {
namespace {

using cpu::plain_lyra2::Cell;
using cpu::plain_lyra2::Word;
using State = std::array<Word, 16>;

std::uint64_t logged_column_bytes(const Lyra2Shape& shape) {
  return divide_up(std::bit_width(shape.columns - 1), 8);
}

// The x whose sum with y is z. BlaMka's low half is (z − y) ÷ (1 + 2y), and modulo 2^32 that is
// (z − y)(1 − e)(1 + e^2)(1 + e^4)(1 + e^8)(1 + e^16), with e = 2y.
Word unadd(Sponge sponge, Word z, Word y) {
  if (sponge == Sponge::blake2b) return z - y;
  auto e = static_cast<std::uint32_t>(2 * y);
  std::uint32_t low = static_cast<std::uint32_t>(z - y) * (1 - e);
  for (int factor = 0; factor < 4; ++factor) e *= e, low += low * e;
  return z - y - 2 * Word{low} * (y & 0xffffffffU);
}

// That takes ten instructions and the wide multiply-add, of which six wait for one another.
constexpr MixCost inverse_blamka_mix{.operations = blake2b_mix.operations + 4 * 11,
                                     .chain = blake2b_mix.chain + 4 * 6};

void unpermute(const Lyra2Shape& shape, State& s) {
  const auto unmix = [&](Word& a, Word& b, Word& c, Word& d) {
    for (const auto& [d_bits, b_bits] : {std::pair{16, 63}, std::pair{32, 24}}) {
      b = std::rotl(b, b_bits) ^ c, c = unadd(shape.sponge, c, d);
      d = std::rotl(d, d_bits) ^ a, a = unadd(shape.sponge, a, b);
    }
  };
  for (Word round = 0; round < shape.rounds; ++round) {
    if (shape.sponge == Sponge::half_round_blamka) {
      const State after = s;
      for (std::size_t i = 0; i < 16; ++i) s[i / 4 * 4 + (i + i / 4) % 4] = after[i];
    } else {
      for (std::size_t i = 0; i < 4; ++i) {
        unmix(s[i], s[4 + (i + 1) % 4], s[8 + (i + 2) % 4], s[12 + (i + 3) % 4]);
      }
    }
    for (std::size_t i = 0; i < 4; ++i) unmix(s[i], s[4 + i], s[8 + i], s[12 + i]);
  }
}

// In the instructions of core/mix_cost.hpp: a sum of up to three cells, or an xor, is two a word.
Algebra with_costs(const Lyra2Shape& shape, std::size_t reads, Algebra algebra) {
  const bool multiplies = shape.sponge != Sponge::blake2b;
  const MixCost mix = multiplies ? blamka_mix : blake2b_mix;
  const MixCost inverse = multiplies ? inverse_blamka_mix : blake2b_mix;
  const double mixes = real(shape.rounds) * (shape.sponge == Sponge::half_round_blamka ? 4 : 8);
  const double cell = 2 * real(shape.blocks);
  const double cells = cell * real(reads / 2 + 1 + algebra.xors);
  const double honest = mixes * mix.operations + cells;
  algebra.undoes = true;
  algebra.xor_work = cell / honest;
  algebra.forward = {1 - algebra.xors * algebra.xor_work, 1};
  algebra.backward = {(mixes * inverse.operations + cells) / honest, inverse.chain / mix.chain};
  return algebra;
}

}  // namespace

Algebra ordered_pass(const Lyra2Shape& shape, std::size_t reads) {
  return with_costs(shape, reads, {.solvable = ~0U, .xors = std::min(2U, unsigned(reads))});
}

// The last-touched rows are read at picked columns, so they cannot be solved for.
Algebras lyra2_algebras(const Lyra2Shape& shape) {
  return [shape](std::size_t reads, bool is_setup) {
    if (is_setup) return ordered_pass(shape, reads);
    const unsigned rows = shape.lanes == 1 ? 2 : 1;
    return with_costs(shape, reads,
                      {.solvable = shape.lanes == 1 ? 0b0011U : 0b101U,
                       .xors = rows,
                       .log_bytes = rows * shape.columns * logged_column_bytes(shape)});
  };
}

// One rule, a column at a time.
class RowWorker::Pass {
 public:
  Pass(RowWorker& worker, const Rule& rule)
      : w_(worker),
        shape_(worker.shape_),
        rule_(rule),
        step_(worker.graph_, rule.step, worker.algebras_),
        h_(worker.starts_.at(worker.graph_[rule.step].lane)) {
    const auto inputs = w_.graph_[rule.step].inputs();
    if (!inputs.empty()) h_.s = w_.states_.at(w_.graph_.maker(inputs.back()));
  }

  void forward() {
    const bool is_first_time = rule_.step == w_.states_.size();
    Bytes log;
    for (Word c = 0; c < shape_.columns; ++c) {
      if (step_.reads.empty()) put(shape_.columns - 1 - c, h_.rate());
      Cell sum;
      for (std::size_t i = 0, picks = 0; i < step_.reads.size(); ++i) {
        if (!step_.absorbs(i)) continue;
        Word column = c;
        if (!step_.solves(i)) {
          column = h_.s[shape_.lanes > 1 ? 6 : (2 + picks) * w_.spin_ % 12] % shape_.columns;
          if (picks++ == 0 && is_first_time) w_.last_column_ = column;
          for (Word byte = 0; byte < logged_column_bytes(shape_); ++byte) {
            log.push_back(static_cast<std::uint8_t>(column >> 8 * byte));
          }
        }
        sum = sum + as_updated_before(c, step_.reads[i], column);
      }
      h_.duplex(sum);
      if (!step_.reads.empty()) put(c, h_.rate());
    }
    if (!is_first_time) return;
    w_.bytes_ += sizeof h_.s + log.size();
    w_.states_.push_back(h_.s);
    w_.logs_.push_back(std::move(log));
  }

  // The rate after each column is the result's cell, which turns a newer version into the older.
  void undo() {
    h_.s = w_.states_.at(rule_.step);
    for (Word c = shape_.columns; c-- > 0;) {
      put(c, h_.rate());
      unpermute(shape_, h_.s);
      set_rate(h_.rate() ^ sum_of_others(c));
    }
  }

  // The rate before each column is known too, so the inverse round shows what was absorbed.
  void solve() {
    const Cell first_rate = h_.rate();
    h_.s = w_.states_.at(rule_.step);
    for (Word c = shape_.columns; c-- > 0;) {
      const Cell rate = c == 0 ? first_rate : w_.cell(step_.result, c - 1);
      unpermute(shape_, h_.s);
      Cell operand = h_.rate() ^ rate;
      std::ranges::transform(operand.w, sum_of_others(c).w, operand.w.begin(), std::minus{});
      put(c, operand);
      set_rate(rate);
    }
  }

  void exclusive_or() {
    std::size_t n = 0;
    while (!is_input(step_.updates[n].after) && step_.updates[n].after != rule_.out) ++n;
    const Relation::Update& update = step_.updates[n];
    for (Word c = 0; c < shape_.columns; ++c) {
      if (rule_.out == update.after) {
        put(column_after(n, c), w_.cell(update.before, c) ^ change(n, c));
      } else if (const Cell after = w_.cell(update.after, column_after(n, c));
                 rule_.out == update.before) {
        put(c, after ^ change(n, c));
      } else {
        put(c, turned(after ^ w_.cell(update.before, c), shape_.blocks - n * w_.spin_));
      }
    }
  }

 private:
  [[nodiscard]] bool is_input(Piece piece) const {
    return std::ranges::count(rule_.inputs(), piece) != 0;
  }

  void put(Word column, const Cell& cell) {
    std::copy_n(cell.w.begin(), shape_.blocks, &w_.rows_.at(rule_.out)[column * shape_.blocks]);
  }

  void set_rate(const Cell& rate) { std::copy_n(rate.w.begin(), shape_.blocks, h_.s.begin()); }

  [[nodiscard]] Cell turned(Cell cell, Word by) const {
    std::rotate(cell.w.data(), cell.w.data() + by, cell.w.data() + shape_.blocks);
    return cell;
  }

  // A new row is written from its end.
  [[nodiscard]] Word column_after(std::size_t update, Word c) const {
    return step_.updates[update].is_new_block ? shape_.columns - 1 - c : c;
  }

  // What that update xors into this column.
  [[nodiscard]] Cell change(std::size_t update, Word c) const {
    const Cell rate = w_.cell(step_.result, c);
    if (step_.is_doubled()) return rate ^ turned(rate, w_.spin_);
    return turned(rate, update * w_.spin_);
  }

  // A cell as the step sees it when it has done the columns before `c`.
  [[nodiscard]] Cell as_updated_before(Word c, Piece row, Word column) const {
    for (std::size_t n = 0; column < c && n < step_.updates.size(); ++n) {
      if (step_.updates[n].before == row) return w_.cell(row, column) ^ change(n, column);
    }
    return w_.cell(row, column);
  }

  // What the column absorbed, but for the row that is solved for.
  [[nodiscard]] Cell sum_of_others(Word c) const {
    const Word bytes = logged_column_bytes(shape_);
    const Bytes& log = w_.logs_.at(rule_.step);
    Word at = log.size() / shape_.columns * c;
    Cell sum;
    for (std::size_t i = 0; i < step_.reads.size(); ++i) {
      const Piece row = step_.reads[i];
      if (!step_.absorbs(i) || row == rule_.out) continue;
      Word column = step_.solves(i) ? c : 0;
      for (Word byte = 0; !step_.solves(i) && byte < bytes; ++byte) {
        column |= Word{log[at++]} << 8 * byte;
      }
      if (is_input(row)) {
        sum = sum + w_.cell(row, column);
      } else {
        const std::size_t n = step_.updates.front().before == row ? 0 : 1;
        sum = sum + (w_.cell(step_.updates[n].after, column_after(n, c)) ^ change(n, c));
      }
    }
    return sum;
  }

  RowWorker& w_;
  const Lyra2Shape& shape_;
  const Rule& rule_;
  Relation step_;
  Duplex h_;
};

RowWorker::RowWorker(const Graph& graph, Algebras algebras, const Lyra2Shape& shape, Word spin,
                     std::vector<Duplex> starts)
    : graph_(graph),
      algebras_(std::move(algebras)),
      shape_(shape),
      spin_(spin),
      starts_(std::move(starts)) {}

void RowWorker::apply(const Rule& rule) {
  rows_[rule.out].resize(shape_.columns * shape_.blocks);
  bytes_ += rows_[rule.out].capacity() * sizeof(Word);
  Pass pass(*this, rule);
  switch (rule.move) {
    case Move::forward:
      pass.forward();
      break;
    case Move::undo:
      pass.undo();
      break;
    case Move::solve:
      pass.solve();
      break;
    case Move::exclusive_or:
      pass.exclusive_or();
      break;
  }
  steps_ += rule.move == Move::exclusive_or ? 0 : 1;
  peak_bytes_ = std::max(peak_bytes_, bytes_);
}

void RowWorker::drop(Piece piece) {
  bytes_ -= rows_.at(piece).capacity() * sizeof(Word);
  rows_.erase(piece);
}

RowWorker::Cell RowWorker::cell(Piece piece, Word column) const {
  Cell found;
  std::copy_n(&rows_.at(piece)[column * shape_.blocks], shape_.blocks, found.w.begin());
  return found;
}

RowWorker::Duplex RowWorker::sponge(std::uint64_t lane) const {
  Duplex h = starts_.at(lane);
  h.s = states_.at(graph_.maker(graph_.latest_state(lane)));
  return h;
}

RowWorker::Cell RowWorker::cell_of_row(Word row, Word column) const {
  return cell(piece_of(graph_, graph_.latest(row)), column);
}

}  // namespace gpubench::tradeoff
