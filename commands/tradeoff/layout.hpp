#pragma once

#include <optional>

#include "schemes/pebbling/policy.hpp"

namespace gpubench::tradeoff {

// Where checkpoints go.
struct Layout {
  double base = 0;    // as a share of the steps with fixed addresses
  double growth = 0;  // of ranking's threshold; 0 spaces them evenly
  bool greedy = false;
};

struct Fitted {
  Policy policy;
  double estimate = 0;
  std::uint64_t effort = 0;  // of finding it, in simulated steps' worth
};

// The policy whose base and checkpoints fill `bytes` on this graph. None if the base alone is more.
std::optional<Fitted> fit(const Graph& graph, const Layout& layout, std::uint64_t bytes);

}  // namespace gpubench::tradeoff
