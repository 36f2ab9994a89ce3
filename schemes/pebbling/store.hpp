#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "schemes/pebbling/memory.hpp"

namespace gpubench::tradeoff {

// The memory of an executed attack. Each block and state is allocated here, and counted.
class Store : public Worker {
 public:
  explicit Store(const Graph& graph) : graph_(graph) {}

  void compute(StepIndex index, const Takeovers& takeovers) final;
  void drop(Value value) final;

  [[nodiscard]] std::span<const std::byte> contents(Value value) const { return held_.at(value); }
  [[nodiscard]] std::uint64_t peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 protected:
  // The memory of one step. An output that is a new version starts as a copy of the old one, and
  // stands in for it among the inputs, so that the step sees its own writes as the hash does.
  struct Operands {
    std::array<const std::byte*, max_inputs> inputs{};
    std::array<std::byte*, max_slots> outputs{};
  };
  virtual void run(StepIndex index, const Operands& operands) = 0;

 private:
  const Graph& graph_;
  std::unordered_map<Value, std::vector<std::byte>> held_;
  std::uint64_t bytes_ = 0;
  std::uint64_t peak_bytes_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace gpubench::tradeoff
