#pragma once

#include <cstdint>
#include <vector>

#include "schemes/pebbling/graph.hpp"
#include "schemes/pebbling/rules.hpp"

namespace gpubench::tradeoff {

// Everything that an attacker settles before seeing the password. No part of it depends on that.
struct Policy {
  StepIndex steps = 0;  // of the whole hash
  // With these the attack is a LeastHarm, which has no other settings.
  Algebras algebras{};

  // What is live after this many steps is kept for good, and what they overwrite is dropped.
  StepIndex base = 0;
  // From there to `until`, the outputs of at most `checkpoints` steps are kept for good.
  StepIndex until = 0;
  std::uint64_t checkpoints = 0;
  // At 0 they are evenly spaced. Else step i is one when the cost of computing it again passes
  // threshold × (i ÷ steps)^growth.
  double threshold = 0;
  double growth = 0;
  // The checkpoints that another input still had to place, at even marks from the first step to
  // the last. The threshold rises when fewer are left than that, and falls when more are.
  std::vector<std::uint64_t> pace{};
  // Where every address is fixed they can be listed instead.
  std::vector<StepIndex> listed{};

  // A value that takes at most so many steps from the checkpoints is cheap: it is computed again
  // only when it is needed, and is the first to go. That saves scratch, but repeats shared work.
  double cheap = 0;
  // Values made before this step go before later ones, which would need them to be made again.
  StepIndex early = 0;
  // The share of the scratch that one recomputation fills with values that are known to come next.
  double lookahead = 0;
  // Whether spare memory keeps values that may be asked for.
  bool cache = true;
};

// Follows a policy as the steps become known, and says which outputs are kept for good.
class Checkpoints {
 public:
  Checkpoints(const Graph& graph, const Policy& policy);

  // For each step in turn. It looks at no later one.
  void decide(StepIndex index);

  [[nodiscard]] bool keeps(Value value) const { return kept_[value] != 0; }
  [[nodiscard]] bool is_cheap(StepIndex index) const { return cost_[index] <= policy_.cheap; }
  [[nodiscard]] std::uint64_t base_bytes() const { return base_bytes_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  // Steps so far if nothing else were kept and no work shared. It only guides the search.
  [[nodiscard]] double estimate() const { return estimate_; }
  [[nodiscard]] std::uint64_t table_bytes() const;

 private:
  bool is_checkpoint(StepIndex index, double cost);
  [[nodiscard]] double pressure(StepIndex index) const;

  const Graph& graph_;
  Policy policy_;
  std::vector<std::uint8_t> kept_;
  std::vector<float> cost_;  // of computing each step again
  std::vector<StepIndex> lane_last_;
  std::uint64_t base_bytes_ = 0;
  std::uint64_t count_ = 0;
  double estimate_ = 0;
  double bar_ = 0;
  StepIndex bar_until_ = 0;
};

}  // namespace gpubench::tradeoff
