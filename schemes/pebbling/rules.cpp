#include "schemes/pebbling/rules.hpp"

#include <algorithm>
#include <set>

namespace gpubench::tradeoff {

Piece piece_of(const Graph& graph, Value value) {
  return piece_of(graph.maker(value), value % graph.slots());
}

Relation::Relation(const Graph& graph, StepIndex index, const Algebras& algebras) {
  const Step& step = graph[index];
  for (const Value input : step.inputs()) {
    if (input % graph.slots() < graph.shape().writes) reads.push_back(piece_of(graph, input));
  }
  algebra = algebras(reads.size(), index < graph.fixed_size());
  result = piece_of(index, algebra.xors > 0 ? result_slot : 0);
  for (unsigned slot = 0; slot < algebra.xors && step.writes(slot); ++slot) {
    const Value old = step.replaced(slot);
    updates.push_back(
        {old == none ? reads.front() : piece_of(graph, old), piece_of(index, slot), old == none});
  }
}

std::vector<Rule> rules_of(const Relation& relation, StepIndex index) {
  const Algebra& algebra = relation.algebra;
  const std::vector<Piece>& reads = relation.reads;
  const Piece result = relation.result;
  std::vector<Rule> rules;
  const auto add = [&](Move move, Piece out, const std::set<Piece>& inputs) {
    const Effort effort = move == Move::exclusive_or ? Effort{algebra.xor_work, 0}
                          : move == Move::forward    ? algebra.forward
                                                     : algebra.backward;
    rules.push_back({.move = move,
                     .count = static_cast<std::uint8_t>(inputs.size()),
                     .step = index,
                     .out = out,
                     .work = static_cast<float>(effort.work),
                     .time = static_cast<float>(effort.time)});
    std::ranges::copy(inputs, rules.back().in.begin());
  };
  std::set<Piece> absorbed;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (relation.absorbs(i)) absorbed.insert(reads[i]);
  }

  add(Move::forward, result, absorbed);
  for (const Relation::Update& update : relation.updates) {
    add(Move::exclusive_or, update.after, {update.before, result});
  }
  for (const Relation::Update& update : relation.updates) {
    add(Move::exclusive_or, update.before, {update.after, result});
    // Two turns of the result, xored together, have lost some of it.
    if (!relation.is_doubled()) add(Move::exclusive_or, result, {update.before, update.after});
  }
  // A step that names a block twice may see its own writes.
  if (std::set(reads.begin(), reads.end()).size() < reads.size()) return rules;

  for (unsigned newer = 1; algebra.undoes && newer < 1U << relation.updates.size(); ++newer) {
    std::set<Piece> inputs = absorbed;
    bool is_of_use = true;
    for (std::size_t i = 0; i < relation.updates.size(); ++i) {
      if ((newer >> i & 1U) == 0) continue;
      is_of_use = is_of_use && inputs.erase(relation.updates[i].before) != 0;
      inputs.insert(relation.updates[i].after);
    }
    if (is_of_use) add(Move::undo, result, inputs);
  }
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (!relation.solves(i)) continue;
    std::set<Piece> inputs = absorbed;
    inputs.erase(reads[i]);
    inputs.insert(result);
    add(Move::solve, reads[i], inputs);
  }
  return rules;
}

}  // namespace gpubench::tradeoff
