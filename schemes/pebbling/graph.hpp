#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/observer.hpp"

namespace gpubench::tradeoff {

// One version of a block, or of a lane's state. Its number is made of its step and its slot there.
using Value = std::uint32_t;
using StepIndex = std::uint32_t;

inline constexpr std::uint32_t none = ~std::uint32_t{0};
inline constexpr unsigned max_inputs = 5;
inline constexpr unsigned max_slots = 4;

struct Step {
  // In `slots`. Any other number is the position of the input that the output is a new version of.
  static constexpr std::uint8_t unused = 0xff;
  static constexpr std::uint8_t fresh = 0xfe;

  std::array<Value, max_inputs> read{};  // blocks as the hash named them, then the state
  std::uint32_t lane = 0;
  std::uint8_t read_count = 0;
  std::array<std::uint8_t, max_slots> slots{unused, unused, unused, unused};

  [[nodiscard]] std::span<const Value> inputs() const { return {read.data(), read_count}; }
  [[nodiscard]] bool writes(unsigned slot) const { return slots[slot] != unused; }
  [[nodiscard]] Value replaced(unsigned slot) const {
    return slots[slot] < max_inputs ? read[slots[slot]] : none;
  }
};

// What depends on what, in the order that the honest hash works.
class Graph {
 public:
  explicit Graph(const cpu::StepShape& shape);

  // A block that was never written is zero, and no input.
  void add(std::uint64_t lane, cpu::Observer::Blocks reads, cpu::Observer::Blocks writes,
           cpu::Addresses addresses);
  // The steps before the first whose addresses depend on the password. It can be added to.
  [[nodiscard]] Graph fixed_part() const;

  [[nodiscard]] const Step& operator[](StepIndex index) const { return steps_[index]; }
  [[nodiscard]] StepIndex size() const { return static_cast<StepIndex>(steps_.size()); }
  [[nodiscard]] StepIndex fixed_size() const { return fixed_size_; }
  [[nodiscard]] const cpu::StepShape& shape() const { return shape_; }
  [[nodiscard]] std::uint32_t lanes() const { return static_cast<std::uint32_t>(states_.size()); }

  [[nodiscard]] unsigned slots() const { return 1U << shift_; }
  [[nodiscard]] Value value(StepIndex step, unsigned slot) const { return step << shift_ | slot; }
  [[nodiscard]] StepIndex maker(Value value) const { return value >> shift_; }
  [[nodiscard]] std::uint64_t bytes(Value value) const { return bytes_[value & (slots() - 1)]; }
  [[nodiscard]] Value latest(std::uint64_t block) const { return blocks_.at(block); }
  // What each block holds at the end.
  [[nodiscard]] std::span<const Value> blocks() const { return blocks_; }
  [[nodiscard]] Value latest_state(std::uint64_t lane) const { return states_.at(lane); }

  // Every block and state at once, as the honest hash holds them.
  [[nodiscard]] std::uint64_t honest_bytes() const;
  // The least in which every step can run, while the other lanes keep what they last made.
  [[nodiscard]] std::uint64_t working_bytes() const;
  // Steps on the longest chain.
  [[nodiscard]] std::uint64_t depth() const;
  // Of the outputs of a step that has them all.
  [[nodiscard]] std::uint64_t checkpoint_bytes() const;
  [[nodiscard]] std::uint64_t table_bytes() const;

 private:
  cpu::StepShape shape_;
  unsigned shift_;
  std::array<std::uint64_t, max_slots> bytes_{};
  std::vector<Step> steps_;
  std::vector<Value> blocks_;
  std::vector<Value> states_;
  StepIndex fixed_size_ = 0;
};

}  // namespace gpubench::tradeoff
