#include "schemes/pebbling/least_harm.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"

namespace gpubench::tradeoff {
namespace {

// A piece is dropped if it does at most this many times the harm of the next in the queue.
constexpr float slack = 1.1F;
// In the queue: to be tried before any other, and left out of it until it is unlocked.
constexpr float untried = -1;
constexpr float set_aside = -2;
// What a planned rule needs goes only when others do this many times the harm.
constexpr float reluctance = 64;
// Planning is bounded too, so that the cap on steps bounds the time.
constexpr std::uint64_t visits_per_step = 4;
constexpr unsigned deepest_nesting = 200;

struct GivenUp {
  Ending why;
};

float put_off(float harm) { return reluctance * (reluctance + std::max(harm, 0.0F)); }

}  // namespace

LeastHarm::LeastHarm(const Graph& graph, const Policy& policy, const Limits& limits,
                     RuleWorker* worker)
    : graph_(graph), policy_(policy), limits_(limits), worker_(worker), lanes_(graph.lanes()) {}

bool LeastHarm::advance() try {
  const StepIndex index = outcome_.reached;
  Moment& lane = lanes_[graph_[index].lane];
  now_ = lane;
  step_peak_ = 0;
  run_step(index);
  lane = entries_[piece_of(index, 0)].ready;
  outcome_.count_step(graph_, lane.depth, lane.time, step_peak_);
  check_pace();
  return true;
} catch (const GivenUp& given_up) {
  outcome_.ending = given_up.why;
  return false;
}

// Planning only gets dearer as a hash goes on, so one stretch shows whether the rest can fit.
void LeastHarm::check_pace() {
  const StepIndex stretch = policy_.steps / 32 + 1;
  const StepIndex left = policy_.steps - outcome_.reached;
  if (left % stretch != 0) return;
  const std::uint64_t spent = prices_.visits() - std::exchange(outcome_.planning, prices_.visits());
  if (left / stretch * spent > visits_per_step * limits_.steps) throw GivenUp{Ending::over_work};
}

void LeastHarm::run_step(StepIndex index) {
  const Relation relation(graph_, index, policy_.algebras);
  const std::vector<Rule> rules = rules_of(relation, index);
  entries_.resize(piece_of(index + 1, 0));
  std::vector<Piece> pieces = relation.reads;
  for (const Piece read : pieces) ++entries_[read].locks;
  fetch(relation.reads, 0);

  const std::uint64_t kept_for_good = graph_.shape().state_bytes + relation.algebra.log_bytes;
  make_room(kept_for_good);
  bytes_ += kept_for_good;
  // The first time, it does all that the honest step does.
  for (Rule rule : std::span(rules).first(1 + relation.updates.size())) {
    rule.work = rule.time = rule.move == Move::forward ? 1 : 0;
    ++entries_[pieces.emplace_back(rule.out)].locks;
    apply(rule);
  }

  prices_.learn(rules);
  const Step& step = graph_[index];
  for (unsigned slot = 0; slot < graph_.shape().writes && step.writes(slot); ++slot) {
    prices_.set_current(piece_of(index, slot), true);
    if (step.replaced(slot) != none)
      prices_.set_current(piece_of(graph_, step.replaced(slot)), false);
  }
  for (const Piece piece : pieces) hold(piece);
  for (const Piece piece : pieces) release(piece, &Entry::locks);
}

// The caller has locked what it wants. A long plan may have to drop some of its own inputs, and a
// plan inside it then brings them back.
void LeastHarm::fetch(std::span<const Piece> wanted, unsigned nesting) {
  if (nesting > deepest_nesting) throw GivenUp{Ending::out_of_room};
  std::vector<Rule> plan;
  ++plans_;
  for (const Piece piece : wanted) add_to_plan(piece, plan);
  for (const Rule& rule : plan) {
    for (const Piece input : rule.inputs()) ++entries_[input].uses;
  }
  const auto is_present = [&](Piece piece) { return entries_[piece].is_present; };
  for (const Rule& rule : plan) {
    const Entry& out = entries_[rule.out];
    for (const Piece input : rule.inputs()) ++entries_[input].locks;
    if (!out.is_present && !std::ranges::all_of(rule.inputs(), is_present)) {
      for (const Rule& done : plan) {
        if (is_present(done.out) && !prices_.is_held(done.out)) hold(done.out);
      }
      fetch(rule.inputs(), nesting + 1);
    }
    if (!out.is_present) {
      apply(rule);
      if (out.uses > 1 || out.locks > 0) hold(rule.out);
    }
    for (const Piece input : rule.inputs()) {
      --entries_[input].locks;
      release(input, &Entry::uses);
    }
  }
}

// The dearest input comes first, so that few pieces wait while it is made.
void LeastHarm::add_to_plan(Piece piece, std::vector<Rule>& plan) {
  if (entries_[piece].is_present || std::exchange(entries_[piece].plan, plans_) == plans_) return;
  while (prices_.rule_for(piece) == nullptr) widen();
  const Rule* rule = prices_.rule_for(piece);
  std::vector<Piece> inputs(rule->inputs().begin(), rule->inputs().end());
  std::ranges::stable_sort(inputs, std::greater{}, [&](Piece input) { return prices_.of(input); });
  for (const Piece input : inputs) add_to_plan(input, plan);
  plan.push_back(*rule);
}

void LeastHarm::apply(const Rule& rule) {
  const std::uint32_t steps = rule.move == Move::exclusive_or ? 0 : 1;
  heed(limits_.stop);
  if (outcome_.steps + steps > limits_.steps) throw GivenUp{Ending::over_work};
  make_room(graph_.shape().block_bytes);
  if (worker_ != nullptr) worker_->apply(rule);
  Moment start = now_;
  for (const Piece input : rule.inputs()) {
    const Moment& ready = entries_[input].ready;
    start = {std::max(start.depth, ready.depth), std::max(start.time, ready.time)};
  }
  entries_[rule.out].ready = {start.depth + steps, start.time + rule.time};
  entries_[rule.out].is_present = true;
  bytes_ += graph_.shape().block_bytes;
  step_peak_ = std::max(step_peak_, bytes_);
  outcome_.steps += steps;
  outcome_.work += rule.work;
}

void LeastHarm::hold(Piece piece) {
  std::vector<Piece> relieved{piece};
  prices_.hold(piece, relieved);
  for (const Piece other : relieved) {
    if (prices_.is_held(other) && entries_[other].harm != untried) enqueue(other, untried);
  }
}

void LeastHarm::release(Piece piece, std::uint32_t Entry::* claims) {
  Entry& entry = entries_[piece];
  --(entry.*claims);
  if (entry.locks > 0 || !entry.is_present) return;
  if (!prices_.is_held(piece)) {
    if (entry.uses == 0) free(piece);
  } else if (entry.harm == set_aside || (entry.is_put_off && entry.uses == 0)) {
    enqueue(piece, untried);
  }
}

void LeastHarm::make_room(std::uint64_t bytes) {
  while (bytes_ + bytes > limits_.bytes) {
    if (queue_.empty() || std::isinf(queue_.top().first)) {
      widen();
      continue;
    }
    heed(limits_.stop);
    if (prices_.visits() > visits_per_step * limits_.steps) throw GivenUp{Ending::over_work};
    const auto [queued, piece] = queue_.top();
    queue_.pop();
    Entry& entry = entries_[piece];
    if (!prices_.is_held(piece) || entry.harm != queued) continue;
    if (entry.locks > 0) {
      entry.harm = set_aside;
    } else if (entry.uses > 0 && !entry.is_put_off) {
      enqueue(piece, put_off(queued));
      entry.is_put_off = true;
    } else {
      const float rival =
          slack * std::max({0.0F, queued, queue_.empty() ? INFINITY : queue_.top().first});
      const bool is_needed = entry.uses > 0;
      const float harm =
          prices_.try_drop(piece, is_needed ? rival / reluctance - reluctance : rival, is_needed);
      if (prices_.is_held(piece)) {
        enqueue(piece, is_needed ? put_off(harm) : harm);
        entry.is_put_off = is_needed;
      } else {
        free(piece);
      }
    }
  }
}

void LeastHarm::widen() {
  if (!prices_.widen()) throw GivenUp{Ending::out_of_room};
  for (Piece piece = 0; piece < entries_.size(); ++piece) {
    if (std::isinf(entries_[piece].harm)) enqueue(piece, untried);
  }
}

void LeastHarm::enqueue(Piece piece, float harm) {
  entries_[piece].harm = harm;
  entries_[piece].is_put_off = false;
  queue_.emplace(harm, piece);
}

void LeastHarm::free(Piece piece) {
  if (worker_ != nullptr) worker_->drop(piece);
  entries_[piece].is_present = false;
  entries_[piece].harm = 0;
  bytes_ -= graph_.shape().block_bytes;
}

std::uint64_t LeastHarm::table_bytes() const {
  return prices_.table_bytes() + entries_.capacity() * sizeof(Entry) +
         queue_.size() * sizeof(PieceQueue::value_type);
}

}  // namespace gpubench::tradeoff
