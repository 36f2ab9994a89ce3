#include "schemes/pebbling/policy.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/arithmetic.hpp"

namespace gpubench::tradeoff {

Checkpoints::Checkpoints(const Graph& graph, const Policy& policy)
    : graph_(graph),
      policy_(policy),
      kept_(std::size_t{policy.steps} * graph.slots()),
      cost_(policy.steps),
      lane_last_(graph.lanes(), none) {
  if (policy.base > graph.fixed_size()) throw std::logic_error("a base needs fixed addresses");
  for (StepIndex index = 0; index < policy.base; ++index) {
    for (unsigned slot = 0; slot < graph.slots(); ++slot) {
      if (!graph[index].writes(slot)) continue;
      kept_[graph.value(index, slot)] = 1;
      if (const Value old = graph[index].replaced(slot); old != none) {
        kept_[old] = 0;
      } else {
        base_bytes_ += graph.bytes(graph.value(index, slot));
      }
    }
  }
}

void Checkpoints::decide(StepIndex index) {
  const Step& step = graph_[index];
  std::array<StepIndex, max_inputs> counted{};
  auto* end = counted.begin();
  double cost = 1;
  estimate_ += 1;
  for (const Value input : step.inputs()) {
    const StepIndex maker = graph_.maker(input);
    if (keeps(input) || std::find(counted.begin(), end, maker) != end) continue;
    *end++ = maker;
    cost += cost_[maker];
    // Within the base nothing is computed again, and a lane still has what it last made.
    if (index >= policy_.base && maker != lane_last_[step.lane]) estimate_ += cost_[maker];
  }
  lane_last_[step.lane] = index;
  cost_[index] = static_cast<float>(std::min(cost, 1e30));
  if (!is_checkpoint(index, cost)) return;
  ++count_;
  for (unsigned slot = 0; slot < graph_.slots(); ++slot) kept_[graph_.value(index, slot)] = 1;
}

bool Checkpoints::is_checkpoint(StepIndex index, double cost) {
  if (!policy_.listed.empty())
    return count_ < policy_.listed.size() && policy_.listed[count_] == index;
  if (index < policy_.base || index >= policy_.until || count_ >= policy_.checkpoints) return false;
  if (policy_.threshold == 0) {
    // They cut the stretch into one part more than their number.
    const std::uint64_t passed = index - policy_.base + 1;
    return passed * (policy_.checkpoints + 1) >= (count_ + 1) * (policy_.until - policy_.base);
  }
  if (index >= bar_until_) {
    bar_ = policy_.threshold * std::pow(real(index + 1) / policy_.steps, policy_.growth) *
           pressure(index);
    bar_until_ = index + 1 + std::min(index, policy_.steps - index) / 256;
  }
  // The dither makes the count follow the threshold smoothly, though costs are whole numbers.
  const double dither = real(index * 2654435769U >> 16U) / 65536;
  return cost + dither > bar_;
}

double Checkpoints::pressure(StepIndex index) const {
  if (policy_.pace.empty()) return 1;
  const double place = real(index) / policy_.steps * real(policy_.pace.size() - 1);
  const auto mark = static_cast<std::size_t>(place);
  const double expected =
      std::lerp(real(policy_.pace[mark]), real(policy_.pace[mark + 1]), place - real(mark));
  return std::pow((expected + 1) / real(policy_.checkpoints - count_ + 1), 4);
}

std::uint64_t Checkpoints::table_bytes() const {
  return kept_.capacity() + cost_.capacity() * sizeof(float);
}

}  // namespace gpubench::tradeoff
