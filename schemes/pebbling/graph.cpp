#include "schemes/pebbling/graph.hpp"

#include <algorithm>
#include <bit>

namespace gpubench::tradeoff {

Graph::Graph(const cpu::StepShape& shape)
    : shape_(shape),
      shift_(static_cast<unsigned>(
          std::countr_zero(std::bit_ceil(shape.writes + (shape.state_bytes > 0 ? 1U : 0U))))) {
  bytes_.fill(shape.block_bytes);
  if (shape.state_bytes > 0) bytes_[slots() - 1] = shape.state_bytes;
}

void Graph::add(std::uint64_t lane, cpu::Observer::Blocks reads, cpu::Observer::Blocks writes,
                cpu::Addresses addresses) {
  const StepIndex index = size();
  if (addresses == cpu::Addresses::fixed && fixed_size_ == index) ++fixed_size_;
  if (lane >= states_.size()) states_.resize(lane + 1, none);
  Step& step = steps_.emplace_back();
  step.lane = static_cast<std::uint32_t>(lane);

  const auto read = [&](Value input) {
    if (input != none) step.read.at(step.read_count++) = input;
  };
  const auto write = [&](Value& place, unsigned slot) {
    // A block that is named twice gets both updates in one version.
    if (place != none && maker(place) == index) return;
    const auto inputs = step.inputs();
    const auto old = std::ranges::find(inputs, place);
    step.slots.at(slot) =
        old == inputs.end() ? Step::fresh : static_cast<std::uint8_t>(old - inputs.begin());
    place = value(index, slot);
  };
  for (const std::uint64_t block : reads) read(block < blocks_.size() ? blocks_[block] : none);
  read(states_[lane]);
  for (unsigned slot = 0; const std::uint64_t block : writes) {
    if (block >= blocks_.size()) blocks_.resize(block + 1, none);
    write(blocks_[block], slot++);
  }
  if (shape_.state_bytes > 0) write(states_[lane], slots() - 1);
}

Graph Graph::fixed_part() const {
  Graph part = *this;
  part.steps_.resize(fixed_size_);
  part.steps_.shrink_to_fit();
  for (std::vector<Value>* places : {&part.blocks_, &part.states_}) {
    for (Value& place : *places) {
      while (place != none && maker(place) >= fixed_size_) {
        place = steps_[maker(place)].replaced(place & (slots() - 1));
      }
    }
  }
  return part;
}

std::uint64_t Graph::honest_bytes() const {
  return blocks_.size() * shape_.block_bytes + states_.size() * shape_.state_bytes;
}

std::uint64_t Graph::checkpoint_bytes() const {
  return shape_.writes * shape_.block_bytes + shape_.state_bytes;
}

std::uint64_t Graph::working_bytes() const {
  std::uint64_t most = 0;
  for (const Step& step : steps_) {
    std::uint64_t total = 0;
    for (const Value input : step.inputs()) total += bytes(input);
    for (unsigned slot = 0; slot < slots(); ++slot) {
      const bool slides = shape_.in_place && step.read_count > 0;
      if (step.slots[slot] == Step::fresh && !slides) total += bytes_[slot];
    }
    most = std::max(most, total);
  }
  return most + (lanes() - 1) * checkpoint_bytes();
}

std::uint64_t Graph::depth() const {
  std::vector<std::uint32_t> finish(size());
  std::vector<std::uint32_t> lane_finish(lanes());
  for (StepIndex index = 0; index < size(); ++index) {
    std::uint32_t& time = lane_finish[steps_[index].lane];
    for (const Value input : steps_[index].inputs()) time = std::max(time, finish[maker(input)]);
    finish[index] = ++time;
  }
  return std::ranges::max(lane_finish);
}

std::uint64_t Graph::table_bytes() const {
  return steps_.capacity() * sizeof(Step) + blocks_.capacity() * sizeof(Value);
}

}  // namespace gpubench::tradeoff
