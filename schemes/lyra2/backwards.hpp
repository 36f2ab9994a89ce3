#pragma once

#include <unordered_map>
#include <vector>

#include "schemes/lyra2/reference_sponge.hpp"
#include "schemes/pebbling/least_harm.hpp"

// The rules of docs/tradeoffs.md for a pass over a row, which version 1 has too.
namespace gpubench::tradeoff {

// Those of a pass that absorbs all the rows that it reads, in order.
Algebra ordered_pass(const Lyra2Shape& shape, std::size_t reads);
Algebras lyra2_algebras(const Lyra2Shape& shape);

// Applies them to real rows, and counts every byte that it keeps.
class RowWorker final : public RuleWorker {
 public:
  using Cell = cpu::plain_lyra2::Cell;
  using Duplex = cpu::plain_lyra2::Duplex;
  using Word = cpu::plain_lyra2::Word;

  // The lanes' first states stand for the password.
  RowWorker(const Graph& graph, Algebras algebras, const Lyra2Shape& shape, Word spin,
            std::vector<Duplex> starts);

  void apply(const Rule& rule) override;
  void drop(Piece piece) override;

  [[nodiscard]] Cell cell(Piece piece, Word column) const;
  // After the lane's latest step.
  [[nodiscard]] Duplex sponge(std::uint64_t lane) const;
  // The cell of a row as it now stands.
  [[nodiscard]] Cell cell_of_row(Word row, Word column) const;
  // That which the latest step read last from the first of the last-touched rows.
  [[nodiscard]] Word last_column() const { return last_column_; }
  [[nodiscard]] std::uint64_t peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  class Pass;

  const Graph& graph_;
  Algebras algebras_;
  const Lyra2Shape& shape_;
  Word spin_;
  std::vector<Duplex> starts_;
  std::unordered_map<Piece, std::vector<Word>> rows_;
  std::vector<decltype(Duplex::s)> states_;  // after each step
  std::vector<Bytes> logs_;                  // of the columns that each step picked
  Word last_column_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t peak_bytes_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace gpubench::tradeoff
