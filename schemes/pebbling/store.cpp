#include "schemes/pebbling/store.hpp"

#include <algorithm>

namespace gpubench::tradeoff {

void Store::compute(StepIndex index, const Takeovers& takeovers) {
  const Step& step = graph_[index];
  Operands operands;
  for (unsigned i = 0; i < step.read_count; ++i) operands.inputs[i] = held_.at(step.read[i]).data();

  for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
    if (!step.writes(slot)) continue;
    const Value output = graph_.value(index, slot);
    const Value old = step.replaced(slot);
    std::vector<std::byte>& memory = held_[output];
    if (takeovers[slot] != none) {
      memory = std::move(held_.at(takeovers[slot]));
      held_.erase(takeovers[slot]);
    } else {
      bytes_ -= memory.capacity();
      memory.resize(graph_.bytes(output));
      bytes_ += memory.capacity();
      peak_bytes_ = std::max(peak_bytes_, bytes_);
      if (old != none) std::ranges::copy(held_.at(old), memory.begin());
    }
    operands.outputs[slot] = memory.data();
    for (unsigned i = 0; i < step.read_count; ++i) {
      if (step.read[i] == old) operands.inputs[i] = memory.data();
    }
  }
  run(index, operands);
  ++steps_;
}

void Store::drop(Value value) {
  bytes_ -= held_.at(value).capacity();
  held_.erase(value);
}

}  // namespace gpubench::tradeoff
