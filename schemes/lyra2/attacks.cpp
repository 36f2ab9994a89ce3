#include <fmt/core.h>

#include <cstring>
#include <random>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "schemes/lyra2/backwards.hpp"
#include "schemes/lyra2/schedule.hpp"
#include "schemes/lyra2/scheme.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench::tradeoff {
namespace {

using cpu::plain_lyra2::Cell;
using cpu::plain_lyra2::Duplex;
using cpu::plain_lyra2::Word;

// One pass over a row, on the operands in the order in which the reference names them.
class Lyra2Store final : public Store {
 public:
  Lyra2Store(const Graph& graph, const Lyra2Params& params, const Input& input)
      : Store(graph), graph_(graph), p_(params), start_(params, input, {}) {}

  [[nodiscard]] Duplex sponge(Word lane) const {
    return load(contents(graph_.latest_state(lane)).data());
  }
  [[nodiscard]] Cell cell_of_row(Word row, Word column) const {
    return get(contents(graph_.latest(row)).data(), column);
  }
  // Of the first of the last-touched rows, in the hash's very last duplex.
  [[nodiscard]] Word last_column() const { return last_column_; }

 private:
  void run(StepIndex index, const Operands& operands) override {
    const unsigned rows_read = index == 0 ? 0 : graph_[index].read_count - 1U;
    Duplex h = index == 0 ? start_ : load(operands.inputs[rows_read]);
    if (index < p_.rows) {
      fill(h, operands, rows_read);
    } else {
      wander(h, operands);
    }
    std::memcpy(operands.outputs.back(), h.s.data(), sizeof h.s);
  }

  // The first rows read fewer than three, and revisit none.
  void fill(Duplex& h, const Operands& rows, unsigned rows_read) const {
    for (Word c = 0; c < p_.columns; ++c) {
      Cell sum;
      for (unsigned i = 0; i < rows_read; ++i) sum = sum + get(rows.inputs[i], c);
      if (rows_read == 0) set(rows.outputs[0], p_.columns - 1 - c, h.rate());
      h.duplex(sum);
      if (rows_read > 0)
        set(rows.outputs[0], p_.columns - 1 - c, get(rows.inputs[0], c) ^ h.rate());
      if (rows_read > 1) set(rows.outputs[1], c, get(rows.outputs[1], c) ^ h.spun());
    }
  }

  void wander(Duplex& h, const Operands& rows) {
    std::byte* a = rows.outputs[0];
    std::byte* b = rows.outputs[1] != nullptr ? rows.outputs[1] : a;
    const Word w = p_.spin();
    for (Word c = 0; c < p_.columns; ++c) {
      last_column_ = h.s[2 * w] % p_.columns;
      h.duplex(get(a, c) + get(b, c) + get(rows.inputs[2], last_column_) +
               get(rows.inputs[3], h.s[3 * w % 12] % p_.columns));
      set(a, c, get(a, c) ^ h.rate());
      set(b, c, get(b, c) ^ h.spun());
    }
  }

  [[nodiscard]] Duplex load(const std::byte* state) const {
    Duplex h = start_;
    std::memcpy(h.s.data(), state, sizeof h.s);
    return h;
  }
  [[nodiscard]] Cell get(const std::byte* row, Word column) const {
    Cell cell;
    std::memcpy(cell.w.data(), row + column * 8 * p_.blocks, 8 * p_.blocks);
    return cell;
  }
  void set(std::byte* row, Word column, const Cell& cell) const {
    std::memcpy(row + column * 8 * p_.blocks, cell.w.data(), 8 * p_.blocks);
  }

  const Graph& graph_;
  const Lyra2Params& p_;
  Duplex start_;  // stands for the password
  Word last_column_ = 0;
};

// Adds each wandering step to the graph when the store's own state has drawn its rows.
Executed wander_with(const Lyra2Params& p, Graph& graph, const auto& store, auto attack) {
  Word last_a = p.rows - 1;
  Word last_b = lyra2::revisited_row(p, p.rows - 1);
  for (StepIndex index = 0; index < p.passes(); ++index) {
    if (index == graph.size()) {
      const Duplex h = store.sponge(0);
      const Word a = h.s[0] % p.rows;
      const Word b = h.s[p.spin()] % p.rows;
      graph.add(0, {a, b, last_a, last_b}, {a, b}, cpu::Addresses::from_data);
      last_a = a;
      last_b = b;
    }
    if (!attack.advance()) return {};
  }
  const Cell last = store.cell_of_row(last_a, p.is_draft() ? store.last_column() : 0);
  Executed executed{.hash = store.sponge(0).finish(last)};
  executed.count(graph, attack, store);
  return executed;
}

Executed execute(const Params& params, const Input& input, const Graph& fixed_part,
                 const Policy& policy, const Limits& limits) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  Graph graph = fixed_part;
  if (policy.algebras) {
    RowWorker rows(graph, policy.algebras, p, p.spin(), {Duplex(p, input, {})});
    return wander_with(p, graph, rows, LeastHarm(graph, policy, limits, &rows));
  }
  Lyra2Store store(graph, p, input);
  return wander_with(p, graph, store, Attack(graph, policy, limits, &store));
}

// Lyra2's setup with the wandering that its designers' estimates assume, in place of the real one:
// two halves, each of which visits every row exactly once.
Graph with_ideal_wandering(const Graph& setup, std::uint64_t seed) {
  Graph graph = setup;
  std::vector<std::uint64_t> rows(setup.size());
  std::uint64_t last_a = rows.size() - 1;
  std::uint64_t last_b = 0;
  for (std::uint64_t row = 0; row < rows.size(); ++row) {
    rows[row] = row;
    if (setup.latest(row) == setup.value(setup.size() - 1, 1)) last_b = row;
  }
  std::mt19937_64 random(seed);
  for (int half = 0; half < 2; ++half) {
    // std::shuffle differs between libraries.
    for (std::size_t i = rows.size(); i > 1; --i) std::swap(rows[i - 1], rows[random() % i]);
    for (std::size_t i = 0; i + 1 < rows.size(); i += 2) {
      graph.add(0, {rows[i], rows[i + 1], last_a, last_b}, {rows[i], rows[i + 1]},
                cpu::Addresses::from_data);
      last_a = rows[i];
      last_b = rows[i + 1];
    }
  }
  return graph;
}

void check_idealised(const Params& params) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  if (p.lanes == 1 && p.tcost == 1 && p.rows % 2 == 0) return;
  throw UsageError(keyed("graph"), "lyra2-idealised",
                   fmt::format("it needs {} 1, {} 1 and an even {}", keyed("threads"),
                               keyed("tcost"), keyed("mcost")));
}

// Both are estimates. The first has sponge states as checkpoints, and the second grows with the
// rows.
PublishedPenalties published(const Params& params) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  PublishedPenalties found{.source = "E. R. Andrade's thesis on Lyra2, chapter 5"};
  if (p.tcost == 1) found.points.push_back({9.0 / 16, 260});
  if (p.lanes > 1 || p.tcost > 64) return found;
  const double t = real(p.tcost);
  const double wandering = 3 * real(p.rows) / 4 * (std::pow(1.5, 2 * t) - (t + 2) / 2);
  found.points.push_back({0.5, ((t + 4) / 4 + wandering) / (t + 1)});
  return found;
}

}  // namespace

KnownAttacks lyra2_attacks() {
  return {.published = published,
          .execute = execute,
          .algebras =
              [](const Params& p) { return lyra2_algebras(dynamic_cast<const Lyra2Params&>(p)); },
          .simulated_mcost = 1024,
          .shares = "1,15/16,7/8,13/16,3/4",
          .has_setup_checkpoints = true,
          .derived_graphs = {{"lyra2-setup"},
                             {"lyra2-idealised", check_idealised, with_ideal_wandering}}};
}

}  // namespace gpubench::tradeoff
