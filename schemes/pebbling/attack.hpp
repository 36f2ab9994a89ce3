#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <stop_token>
#include <vector>

#include "schemes/pebbling/memory.hpp"
#include "schemes/pebbling/policy.hpp"

namespace gpubench::tradeoff {

// Thrown by work whose result is no longer wanted.
struct Stopped : std::exception {};

inline void heed(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

struct Limits {
  std::uint64_t bytes = 0;
  std::uint64_t steps = 0;
  std::stop_token stop{};
};

// Times are counted in 32 bits.
inline constexpr std::uint64_t most_steps = 4'000'000'000;

enum class Ending : std::uint8_t { finished, over_work, out_of_room };

struct Outcome {
  Ending ending = Ending::finished;
  std::uint64_t steps = 0;
  std::uint64_t depth = 0;  // if every recomputation had all the processors that it can use
  std::uint64_t peak_bytes = 0;
  // The steps and the depth again, with each rule at its real cost.
  double work = 0;
  double time = 0;
  double byte_steps = 0;          // memory held, summed over that time
  double opening_byte_steps = 0;  // of that, in the steps with fixed addresses
  StepIndex reached = 0;          // of the hash's own steps
  std::uint64_t planning = 0;     // in the planner's own units of time

  // The hash's next step was done at this depth and time, with at most `bytes` held meanwhile.
  void count_step(const Graph& graph, std::uint64_t at_depth, double at_time, std::uint64_t bytes);
};

// Computes a graph in limited memory. It reads the steps with fixed addresses at will, and any
// other only when its turn has come, so the graph may grow between calls of `advance`.
class Attack {
 public:
  Attack(const Graph& graph, const Policy& policy, const Limits& limits, Worker* worker = nullptr);

  // Does the hash's next step, and whatever must be computed again for it. False if it gave up.
  bool advance();

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] std::uint64_t table_bytes() const;

 private:
  struct Task {
    StepIndex step = 0;
    bool waiting = false;  // for missing inputs
    bool holding = false;  // locks on all its inputs
    std::array<Memory::Use, max_inputs> later_uses{};
  };

  void push(StepIndex index);
  void pop();
  [[nodiscard]] bool is_ready(const Step& step) const;
  [[nodiscard]] bool is_wanted(StepIndex index) const;
  void plan_recomputation();
  void look_ahead();
  void request(Value value);
  bool compute_top(std::uint32_t start);
  std::uint64_t choose_takeovers(StepIndex index, Takeovers& takeovers) const;
  void release_outermost();
  void note_first_time(StepIndex index);
  bool give_up(Ending why);

  const Graph& graph_;
  Policy policy_;
  Limits limits_;
  Worker* worker_;
  Checkpoints checkpoints_;
  Memory memory_;
  std::vector<Task> tasks_;          // the last is the next
  std::deque<std::size_t> holders_;  // the tasks that are holding
  IndexSet requested_;               // steps, counted from the end
  std::vector<std::uint32_t> ready_at_;
  std::vector<StepIndex> lane_last_;
  std::vector<std::uint32_t> lane_time_;
  StepIndex done_ = 0;
  std::uint64_t planning_ = 0;
  std::uint64_t step_peak_ = 0;
  Outcome outcome_;
};

Outcome simulate(const Graph& graph, const Policy& policy, const Limits& limits);

}  // namespace gpubench::tradeoff
