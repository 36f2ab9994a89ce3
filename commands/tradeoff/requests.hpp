#pragma once

#include <cstdint>

#include "schemes/pebbling/attack.hpp"

namespace gpubench::tradeoff {

struct Requests {
  std::uint64_t count = 0;
  std::uint64_t steps = 0;  // the distinct nodes that each needed computed again, summed
};

// Keeps an evenly spaced share of a graph's nodes, and asks for nodes at random, with scratch that
// is free. It stops early, after a whole request, once the steps pass `step_limit`.
Requests sample_requests(const Graph& graph, double keep, std::uint64_t seed,
                         std::uint64_t step_limit, const std::stop_token& stop = {});

}  // namespace gpubench::tradeoff
