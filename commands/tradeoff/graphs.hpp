#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/scheme.hpp"
#include "schemes/pebbling/graph.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench::tradeoff {

inline constexpr std::uint64_t max_graph_steps = 5'000'000;

struct Trace {
  Bytes hash;
  // One for each memory that the hash fills. The last is the largest, or as large as any.
  std::vector<Graph> graphs;
};

// Runs the reference code under an observer.
Trace trace(const Params& params, const Input& input, const std::stop_token& stop = {});
// Throws Infeasible if so many traces would take too much time or memory.
void check_traceable(const Params& params, std::uint64_t traces);

// All that a subject's `graph` may be.
std::vector<std::string> named_graphs();
// A graph that takes a scheme's parameters. Both are null for any other name.
std::pair<const Scheme*, const DerivedGraph*> find_derived_graph(std::string_view name);

// The rest are for graphs that belong to no hash. A node counts as one byte.
// Throws a UsageError if the graph cannot have so many nodes.
void check_nodes(std::string_view name, std::uint64_t nodes);
Graph named_graph(std::string_view name, std::uint64_t nodes);
std::uint64_t usual_nodes(std::string_view name);

}  // namespace gpubench::tradeoff
