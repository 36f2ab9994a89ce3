#include "schemes/pebbling/attack.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "schemes/pebbling/least_harm.hpp"

namespace gpubench::tradeoff {
namespace {

// Planning that leads to no step is bounded too, so that the cap on steps bounds the time.
constexpr std::uint64_t planning_per_step = 16;
constexpr std::uint64_t spare_tasks = 1U << 20U;

}  // namespace

void Outcome::count_step(const Graph& graph, std::uint64_t at_depth, double at_time,
                         std::uint64_t bytes) {
  // Lanes run side by side, so only the one in the lead moves the clock.
  byte_steps += real(bytes) * std::max(0.0, at_time - time);
  if (reached++ < graph.fixed_size()) opening_byte_steps = byte_steps;
  depth = std::max(depth, at_depth);
  time = std::max(time, at_time);
  peak_bytes = std::max(peak_bytes, bytes);
}

Attack::Attack(const Graph& graph, const Policy& policy, const Limits& limits, Worker* worker)
    : graph_(graph),
      policy_(policy),
      limits_(limits),
      worker_(worker),
      checkpoints_(graph, policy),
      memory_(graph, policy, limits.bytes, worker),
      requested_(policy.steps),
      ready_at_(policy.steps),
      lane_last_(graph.lanes(), none),
      lane_time_(graph.lanes()) {
  tasks_.reserve(graph.fixed_size());
  for (StepIndex index = graph.fixed_size(); index-- > 0;) push(index);
}

// Flattened, as the calls between its small parts would take much of the time.
[[gnu::flatten]] bool Attack::advance() {
  const StepIndex index = done_;
  const std::uint32_t lane = graph_[index].lane;
  if (tasks_.empty()) push(index);
  checkpoints_.decide(index);
  if (lane_last_[lane] != none) {
    for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
      memory_.set_newest(graph_.value(lane_last_[lane], slot), false);
    }
  }

  step_peak_ = 0;
  while (done_ == index) {
    heed(limits_.stop);
    if (outcome_.steps >= limits_.steps || planning_ > planning_per_step * limits_.steps) {
      return give_up(Ending::over_work);
    }
    const StepIndex top = tasks_.back().step;
    if (top != index && !is_wanted(top)) {
      pop();
    } else if (!is_ready(graph_[top])) {
      if (tasks_.size() > spare_tasks + 2 * std::size_t{policy_.steps}) {
        return give_up(Ending::out_of_room);
      }
      plan_recomputation();
    } else if (!compute_top(lane_time_[lane])) {
      return give_up(Ending::out_of_room);
    }
  }

  lane_last_[lane] = index;
  lane_time_[lane] = ready_at_[index];
  outcome_.count_step(graph_, ready_at_[index], ready_at_[index], step_peak_);
  outcome_.work = real(outcome_.steps);
  return true;
}

void Attack::push(StepIndex index) {
  auto use = static_cast<Memory::Use>(tasks_.size() * max_inputs);
  memory_.allow_uses(use + max_inputs + 1);
  Task& task = tasks_.emplace_back();
  task.step = index;
  for (unsigned i = 0; const Value input : graph_[index].inputs()) {
    task.later_uses[i++] = memory_.set_next_use(input, ++use);
  }
  ++planning_;
}

void Attack::pop() {
  const Task& task = tasks_.back();
  const Step& step = graph_[task.step];
  // Backwards, since a value may be read twice.
  for (unsigned i = step.read_count; i-- > 0;) {
    memory_.set_next_use(step.read[i], task.later_uses[i]);
  }
  if (task.holding) holders_.pop_back();
  tasks_.pop_back();
}

bool Attack::is_ready(const Step& step) const {
  return std::ranges::all_of(step.inputs(), [&](Value input) { return memory_.has(input); });
}

// A recomputation inside another may have made its outputs already.
bool Attack::is_wanted(StepIndex index) const {
  for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
    const Value output = graph_.value(index, slot);
    if (!memory_.has(output) && memory_.wanted(output)) return true;
  }
  return false;
}

// Plans the steps that lead from what is held to the top task's missing inputs. They run in the
// hash's own order; one that then finds an input evicted starts a recomputation of its own.
void Attack::plan_recomputation() {
  Task& task = tasks_.back();
  for (const Value input : graph_[task.step].inputs()) {
    if (!task.holding) memory_.lock(input);
    if (!memory_.has(input)) request(input);
  }
  if (!task.holding) holders_.push_back(tasks_.size() - 1);
  task.waiting = true;
  task.holding = true;
  if (policy_.lookahead > 0) look_ahead();

  for (std::uint32_t rank = requested_.least(); rank != none; rank = requested_.least()) {
    requested_.erase(rank);
    const StepIndex index = policy_.steps - 1 - rank;
    push(index);
    for (const Value input : graph_[index].inputs()) {
      if (memory_.has(input)) continue;
      const StepIndex maker = graph_.maker(input);
      const bool on_chain = maker + graph_.lanes() >= index;
      if (on_chain || !checkpoints_.is_cheap(maker)) request(input);
    }
  }
}

// Adds what the tasks after the top one will miss, while their inputs fit in a share of the
// scratch.
void Attack::look_ahead() {
  const StepIndex top = tasks_.back().step;
  const bool guarded = policy_.early > 0;
  double room =
      policy_.lookahead * real(memory_.scratch_bytes() - (guarded ? memory_.promised_bytes() : 0));
  for (std::size_t i = tasks_.size() - 1; i-- > 0;) {
    if (room <= 0 || tasks_[i].waiting) break;
    ++planning_;
    auto use = static_cast<Memory::Use>(i * max_inputs);
    for (const Value input : graph_[tasks_[i].step].inputs()) {
      ++use;
      if (graph_.maker(input) >= top || checkpoints_.keeps(input)) continue;
      room -= real(graph_.bytes(input));
      if (guarded) memory_.gather(input, use);
      if (!memory_.has(input)) request(input);
    }
  }
}

void Attack::request(Value value) { requested_.insert(policy_.steps - 1 - graph_.maker(value)); }

// `start` is when the hash revealed the addresses that caused this step.
bool Attack::compute_top(std::uint32_t start) {
  const StepIndex index = tasks_.back().step;
  const Step& step = graph_[index];
  const auto each_output = [&](auto visit) {
    for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
      if (step.writes(slot)) visit(graph_.value(index, slot), slot);
    }
  };
  for (const Value input : step.inputs()) {
    if (!tasks_.back().holding) memory_.lock(input);
    start = std::max(start, ready_at_[graph_.maker(input)]);
  }
  each_output([&](Value output, unsigned) { memory_.lock(output); });
  pop();
  if (index == done_) note_first_time(index);

  const Worth worth =
      checkpoints_.is_cheap(index) || index < policy_.early ? Worth::cheap : Worth::dear;
  Takeovers takeovers{};
  const std::uint64_t needed = choose_takeovers(index, takeovers);
  while (!memory_.make_room(needed)) {
    if (holders_.empty()) return false;
    release_outermost();
  }
  if (worker_ != nullptr) worker_->compute(index, takeovers);
  each_output([&](Value output, unsigned slot) {
    if (takeovers[slot] != none) memory_.remove(takeovers[slot]);
    if (!memory_.has(output))
      memory_.add(output, checkpoints_.keeps(output) ? Worth::checkpoint : worth);
  });
  step_peak_ = std::max(step_peak_, memory_.bytes());
  ready_at_[index] = start + 1;
  ++outcome_.steps;

  for (const Value input : step.inputs()) memory_.unlock(input);
  each_output([&](Value output, unsigned) { memory_.unlock(output); });
  return true;
}

// The last resort: that task will have to gather its inputs again.
void Attack::release_outermost() {
  Task& task = tasks_[holders_.front()];
  holders_.pop_front();
  task.holding = false;
  for (const Value input : graph_[task.step].inputs()) memory_.unlock(input);
}

// Returns the bytes of the outputs that need memory of their own.
std::uint64_t Attack::choose_takeovers(StepIndex index, Takeovers& takeovers) const {
  const Step& step = graph_[index];
  takeovers.fill(none);
  std::uint64_t needed = 0;
  for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
    const Value output = graph_.value(index, slot);
    if (!step.writes(slot) || memory_.has(output)) continue;
    Value old = step.replaced(slot);
    if (old == none && graph_.shape().in_place && step.read_count > 0 &&
        (!policy_.cache || !memory_.fits(graph_.bytes(output)))) {
      old = step.read[0];
    }
    const auto own_locks = static_cast<std::uint32_t>(std::ranges::count(step.inputs(), old));
    if (old != none && memory_.expendable(old, own_locks)) {
      takeovers[slot] = old;
    } else {
      needed += graph_.bytes(output);
    }
  }
  return needed;
}

void Attack::note_first_time(StepIndex index) {
  const Step& step = graph_[index];
  for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
    if (step.writes(slot)) memory_.set_newest(graph_.value(index, slot), true);
    if (step.replaced(slot) != none) memory_.set_overwritten(step.replaced(slot));
  }
  ++done_;
}

bool Attack::give_up(Ending why) {
  outcome_.ending = why;
  return false;
}

std::uint64_t Attack::table_bytes() const {
  return checkpoints_.table_bytes() + memory_.table_bytes() + requested_.table_bytes() +
         tasks_.capacity() * sizeof(Task) + ready_at_.capacity() * sizeof(std::uint32_t);
}

Outcome simulate(const Graph& graph, const Policy& policy, const Limits& limits) {
  const auto run = [&](auto attack) {
    for (StepIndex index = 0; index < graph.size() && attack.advance();) ++index;
    return attack.outcome();
  };
  return policy.algebras ? run(LeastHarm(graph, policy, limits))
                         : run(Attack(graph, policy, limits));
}

}  // namespace gpubench::tradeoff
