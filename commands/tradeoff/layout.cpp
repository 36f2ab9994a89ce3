#include "commands/tradeoff/layout.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"

namespace gpubench::tradeoff {
namespace {

constexpr std::uint64_t halvings = 10;
constexpr double greatest_threshold_bits = 24;
// Rounds of choosing, each of which goes over the whole graph twice.
constexpr std::uint64_t greedy_rounds = 128;
// So that the product of two stays finite.
constexpr double greatest_count = 1e150;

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

template <class Visit>
void each_maker(const Graph& graph, StepIndex index, Visit visit) {
  std::array<StepIndex, max_inputs> seen{};
  auto* end = seen.begin();
  for (const Value input : graph[index].inputs()) {
    if (std::find(seen.begin(), end, graph.maker(input)) != end) continue;
    visit(*end++ = graph.maker(input));
  }
}

std::vector<double> savings(const Graph& graph, const std::vector<bool>& kept) {
  std::vector<double> costs(graph.size());
  std::vector<double> times(graph.size());
  for (StepIndex index = 0; index < graph.size(); ++index) {
    double cost = 1;
    each_maker(graph, index, [&](StepIndex maker) { cost += costs[maker]; });
    costs[index] = kept[index] ? 0 : std::min(cost, greatest_count);
  }
  for (StepIndex index = graph.size(); index-- > 0;) {
    const double again = kept[index] ? 0 : std::min(times[index], greatest_count);
    each_maker(graph, index, [&](StepIndex maker) {
      times[maker] += again + (maker + graph.lanes() >= index ? 0 : 1);
    });
    costs[index] *= again;
  }
  return costs;
}

// For a graph whose addresses are all fixed: `count` checkpoints, in order, each the one that then
// saves the most, which is its cost times the number of times that it would be computed again.
std::vector<StepIndex> greedy_checkpoints(const Graph& graph, std::uint64_t count) {
  const std::uint64_t batch = divide_up(count, greedy_rounds);
  std::vector<bool> kept(graph.size());
  std::vector<StepIndex> chosen;
  for (std::uint64_t round = 0; round < greedy_rounds && chosen.size() < count; ++round) {
    const std::vector<double> saved = savings(graph, kept);
    // Neighbours save the same work, so a round takes at most one from each stretch.
    const auto stretch = static_cast<StepIndex>(divide_up(graph.size(), 4 * batch));
    std::vector<StepIndex> best;
    for (StepIndex index = 0; index < graph.size(); ++index) {
      if (index % stretch == 0) best.push_back(index);
      if (saved[index] > saved[best.back()]) best.back() = index;
    }
    std::ranges::stable_sort(best, std::greater{}, [&](StepIndex index) { return saved[index]; });
    best.resize(std::min<std::uint64_t>({best.size(), batch, count - chosen.size()}));
    for (const StepIndex index : best) {
      if (saved[index] == 0) break;
      kept[index] = true;
      chosen.push_back(index);
    }
  }
  std::ranges::sort(chosen);
  return chosen;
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
