#pragma once

#include <vector>

#include "schemes/pebbling/graph.hpp"

namespace gpubench::tradeoff {

// Rounds of choosing, each of which goes over the whole graph twice.
inline constexpr std::uint64_t greedy_rounds = 128;

// For a graph whose addresses are all fixed: `count` checkpoints, in order, each the one that then
// saves the most, which is its cost times the number of times that it would be computed again.
std::vector<StepIndex> greedy_checkpoints(const Graph& graph, std::uint64_t count);

}  // namespace gpubench::tradeoff
