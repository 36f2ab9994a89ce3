#include "commands/tradeoff/graphs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <random>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/host.hpp"
#include "core/units.hpp"
#include "cpu/engine.hpp"
#include "schemes/list.hpp"

namespace gpubench::tradeoff {
namespace {

// A minute or two of the reference code, in all.
constexpr double max_trace_operations = 3e11;
constexpr std::uint64_t max_traced_steps = 5 * max_graph_steps;

class Recorder final : public cpu::Observer {
 public:
  void begin(const cpu::StepShape& shape) override { graphs.emplace_back(shape); }
  void step(std::uint64_t lane, Blocks reads, Blocks writes, cpu::Addresses addresses) override {
    heed(stop);
    graphs.back().add(lane, reads, writes, addresses);
  }

  std::stop_token stop;
  std::vector<Graph> graphs;
};

std::uint64_t reverse_bits(std::uint64_t index, std::uint64_t length) {
  std::uint64_t reversed = 0;
  for (std::uint64_t bit = 1; bit < length; bit *= 2) {
    reversed = 2 * reversed + ((index & bit) != 0 ? 1 : 0);
  }
  return reversed;
}

// Each row reads the one before in bit-reversed order. The enhanced first row is a Catena-3 graph.
std::uint64_t catena_reference(std::uint64_t node, std::uint64_t row, bool enhanced) {
  if (node >= row) return (node / row - 1) * row + reverse_bits(node % row, row);
  return enhanced ? catena_reference(node, row / 4, false) : node - 1;
}

template <class Reference>
Graph chain_with(std::uint64_t nodes, Reference reference) {
  Graph graph({.in_place = true});
  graph.add(0, {}, {0}, cpu::Addresses::fixed);
  for (std::uint64_t node = 1; node < nodes; ++node) {
    const std::uint64_t other = reference(node);
    if (other == node - 1) graph.add(0, {node - 1}, {node}, cpu::Addresses::fixed);
    if (other != node - 1) graph.add(0, {node - 1, other}, {node}, cpu::Addresses::fixed);
  }
  return graph;
}

std::uint64_t catena_rows(std::string_view name) { return name.ends_with('2') ? 3 : 4; }

}  // namespace

Trace trace(const Params& params, const Input& input, const std::stop_token& stop) {
  Recorder recorder;
  recorder.stop = stop;
  Bytes hash = cpu::reference_hash(params, input, recorder);
  return {std::move(hash), std::move(recorder.graphs)};
}

void check_traceable(const Params& params, std::uint64_t traces) {
  constexpr std::string_view remedy = "penalties change slowly with size, so try a smaller hash";
  const double steps = params.graph_steps();
  if (steps > real(max_graph_steps)) {
    throw Infeasible(fmt::format("its graph has {} steps, and the most is {}; {}",
                                 format_number(steps), format_number(max_graph_steps), remedy));
  }
  if (steps * real(traces) > real(max_traced_steps) ||
      params.cost().operations * real(traces) > max_trace_operations) {
    throw Infeasible(fmt::format("tracing it {} times would take too long; {}, or fewer --inputs",
                                 traces, remedy));
  }
  // The reference's own memory, the graphs with room to grow, and one attack's tables.
  const auto needed =
      params.memory_bytes() + static_cast<std::uint64_t>(steps) * (2 * sizeof(Step) * traces + 128);
  const host::FreeMemory free = host::free_memory();
  if (needed > free.bytes) throw Infeasible(free.limit, needed, free.bytes);
}

std::vector<std::string> named_graphs() {
  std::vector<std::string> names{"catena-2", "catena-3", "enhanced-catena-2", "enhanced-catena-3"};
  for (const Scheme& scheme : schemes()) {
    for (const ChainGraph& chain : scheme.attacks->chain_graphs) names.push_back(chain.name);
    for (const DerivedGraph& derived : scheme.attacks->derived_graphs)
      names.push_back(derived.name);
  }
  return names;
}

std::pair<const Scheme*, const DerivedGraph*> find_derived_graph(std::string_view name) {
  for (const Scheme& scheme : schemes()) {
    for (const DerivedGraph& derived : scheme.attacks->derived_graphs) {
      if (derived.name == name) return {&scheme, &derived};
    }
  }
  return {};
}

std::uint64_t usual_nodes(std::string_view name) {
  return name.ends_with("requests") ? MiB : 256 * catena_rows(name);
}

void check_nodes(std::string_view name, std::uint64_t nodes) {
  const std::uint64_t rows = catena_rows(name);
  const std::uint64_t valid = rows * std::bit_floor(std::max<std::uint64_t>(nodes / rows, 8));
  if (name.find("catena") == std::string_view::npos || nodes == valid) return;
  throw UsageError(
      keyed("nodes"), std::to_string(nodes),
      fmt::format("{} has {} rows, each a power of two from 8 up; try {}", name, rows, valid));
}

Graph named_graph(std::string_view name, std::uint64_t nodes) {
  check_nodes(name, nodes);
  std::mt19937 words(static_cast<std::uint32_t>(nodes));
  for (const Scheme& scheme : schemes()) {
    for (const ChainGraph& chain : scheme.attacks->chain_graphs) {
      if (chain.name != name) continue;
      return chain_with(nodes, [&](std::uint64_t node) { return chain.referenced(node, words()); });
    }
  }
  const std::uint64_t row = nodes / catena_rows(name);
  const bool enhanced = name.starts_with("enhanced");
  return chain_with(nodes,
                    [&](std::uint64_t node) { return catena_reference(node, row, enhanced); });
}

}  // namespace gpubench::tradeoff
