#include "commands/tradeoff/greedy.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace gpubench::tradeoff {
namespace {

// So that the product of two stays finite.
constexpr double greatest_count = 1e150;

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

}  // namespace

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

}  // namespace gpubench::tradeoff
