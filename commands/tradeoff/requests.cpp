#include "commands/tradeoff/requests.hpp"

#include <cmath>
#include <random>
#include <vector>

namespace gpubench::tradeoff {

Requests sample_requests(const Graph& graph, double keep, std::uint64_t seed,
                         std::uint64_t step_limit, const std::stop_token& stop) {
  constexpr std::uint32_t most_requests = 20'000;
  constexpr std::uint32_t kept = most_requests + 1;
  // The last request that reached each node.
  std::vector<std::uint32_t> reached(graph.size());
  for (StepIndex node = 0; node < graph.size(); ++node) {
    if (std::floor((node + 1) * keep) > std::floor(node * keep)) reached[node] = kept;
  }

  std::mt19937_64 random(seed);
  std::vector<StepIndex> open;
  Requests requests;
  for (std::uint32_t request = 1; request <= most_requests && requests.steps < step_limit;
       ++request) {
    heed(stop);
    open.push_back(static_cast<StepIndex>(random() % graph.size()));
    while (!open.empty()) {
      const StepIndex node = open.back();
      open.pop_back();
      if (reached[node] >= request) continue;
      reached[node] = request;
      ++requests.steps;
      for (const Value input : graph[node].inputs()) open.push_back(graph.maker(input));
    }
    ++requests.count;
  }
  return requests;
}

}  // namespace gpubench::tradeoff
