#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "schemes/pebbling/graph.hpp"

// The ways in which the blocks of one step give one another, for an attacker who has kept the state
// before every step. docs/tradeoffs.md explains them.
namespace gpubench::tradeoff {

// As a share of the honest step's.
struct Effort {
  double work = 1;  // instructions
  double time = 1;  // those on the chain
};

// What a scheme tells of one step. The masks have a bit for each block read, in the hash's order.
struct Algebra {
  unsigned absorbed = ~0U;  // the blocks from which the step's result is computed
  unsigned solvable = 0;    // those of them that follow from the result and the others
  // Into how many blocks the result is xored. A new block starts as the first one read. With none,
  // the result is the step's one output.
  unsigned xors = 0;
  bool undoes = false;          // whether the result also follows from the state after the step
  std::uint64_t log_bytes = 0;  // that the rules need besides the states
  Effort forward{};
  Effort backward{};
  double xor_work = 0;
};

// Of a step that reads so many blocks.
using Algebras = std::function<Algebra(std::size_t reads, bool has_fixed_addresses)>;

// A version of a block, or the result of a step that xors. Piece 0 is nothing, and costs nothing.
using Piece = std::uint32_t;
inline constexpr unsigned pieces_per_step = 3;
inline constexpr unsigned result_slot = 2;
constexpr Piece piece_of(StepIndex step, unsigned slot) {
  return 1 + step * pieces_per_step + slot;
}
Piece piece_of(const Graph& graph, Value value);

// The pieces of one step.
struct Relation {
  struct Update {
    Piece before, after;
    bool is_new_block;
  };
  std::vector<Piece> reads;
  Algebra algebra;
  std::vector<Update> updates;
  Piece result = 0;

  Relation(const Graph& graph, StepIndex index, const Algebras& algebras);
  // Whether one block takes both updates.
  [[nodiscard]] bool is_doubled() const { return updates.size() < algebra.xors; }
  [[nodiscard]] bool absorbs(std::size_t read) const {
    return (algebra.absorbed >> read & 1U) != 0;
  }
  [[nodiscard]] bool solves(std::size_t read) const { return (algebra.solvable >> read & 1U) != 0; }
};

enum class Move : std::uint8_t { forward, undo, solve, exclusive_or };

struct Rule {
  Move move = Move::forward;
  std::uint8_t count = 0;
  StepIndex step = 0;
  Piece out = 0;
  std::array<Piece, 4> in{};
  float work = 0;
  float time = 0;

  [[nodiscard]] std::span<const Piece> inputs() const { return {in.data(), count}; }
};

// The first 1 + updates.size() are the honest step.
std::vector<Rule> rules_of(const Relation& relation, StepIndex index);

}  // namespace gpubench::tradeoff
