#include "commands/tradeoff/layout.hpp"

#include <algorithm>
#include <cmath>

#include "commands/tradeoff/greedy.hpp"
#include "core/arithmetic.hpp"

namespace gpubench::tradeoff {
namespace {

constexpr std::uint64_t halvings = 10;
constexpr double greatest_threshold_bits = 24;

// One more than the last step whose output is read by any step but the next.
StepIndex last_reused(const Graph& graph) {
  StepIndex last = 0;
  for (StepIndex index = 0; index < graph.size(); ++index) {
    for (const Value input : graph[index].inputs()) {
      if (graph.maker(input) + 1 < index) last = std::max(last, graph.maker(input) + 1);
    }
  }
  return last;
}

// Stops once there are more checkpoints than `most`.
Checkpoints follow(const Graph& graph, const Policy& policy, std::uint64_t most) {
  Checkpoints checkpoints(graph, policy);
  for (StepIndex index = 0; index < graph.size() && checkpoints.count() <= most; ++index) {
    checkpoints.decide(index);
  }
  return checkpoints;
}

std::vector<std::uint64_t> pace_of(const Graph& graph, const Policy& policy) {
  constexpr std::uint64_t marks = 64;
  Checkpoints checkpoints(graph, policy);
  std::vector<std::uint64_t> pace;
  for (StepIndex index = 0; pace.size() <= marks; pace.push_back(checkpoints.count())) {
    while (index < pace.size() * graph.size() / marks) checkpoints.decide(index++);
  }
  for (std::uint64_t& count : pace) count = checkpoints.count() - count;
  return pace;
}

// The lowest threshold that takes no more than the policy's checkpoints.
void set_threshold(const Graph& graph, Policy& policy) {
  Policy trial = policy;
  ++trial.checkpoints;
  double low = 0;
  double high = greatest_threshold_bits;
  for (std::uint64_t halving = 0; halving < halvings; ++halving) {
    const double middle = (low + high) / 2;
    trial.threshold = std::exp2(middle);
    (follow(graph, trial, policy.checkpoints).count() > policy.checkpoints ? low : high) = middle;
  }
  policy.threshold = std::exp2(high);
  policy.pace = pace_of(graph, policy);
}

}  // namespace

std::optional<Fitted> fit(const Graph& graph, const Layout& layout, std::uint64_t bytes) {
  Policy policy{.steps = graph.size(),
                .base = static_cast<StepIndex>(layout.base * graph.fixed_size()),
                .growth = layout.growth};
  policy.until = std::max(last_reused(graph), policy.base);
  const std::uint64_t base_bytes = Checkpoints(graph, policy).base_bytes();
  if (base_bytes > bytes) return {};
  policy.checkpoints = (bytes - base_bytes) / graph.checkpoint_bytes();
  if (layout.growth > 0) set_threshold(graph, policy);
  if (layout.greedy) policy.listed = greedy_checkpoints(graph, policy.checkpoints);
  const std::uint64_t passes = layout.greedy ? greedy_rounds : layout.growth > 0 ? halvings : 1;
  return Fitted{policy, follow(graph, policy, unlimited).estimate(), passes * graph.size() / 4};
}

}  // namespace gpubench::tradeoff
