// What a scheme tells `tradeoff` of the attacks on it.
#pragma once

#include "core/coordinate.hpp"
#include "core/scheme.hpp"
#include "schemes/pebbling/attack.hpp"
#include "schemes/pebbling/store.hpp"

namespace gpubench::tradeoff {

// A hash that was really computed in reduced memory.
struct Executed {
  Bytes hash{};  // empty if the attack gave up
  std::uint64_t steps = 0;
  std::uint64_t peak_bytes = 0;
  std::uint64_t table_bytes = 0;

  void count(const Graph& graph, const auto& attack, const auto& store) {
    steps += store.steps();
    peak_bytes = std::max(peak_bytes, store.peak_bytes());
    table_bytes = std::max(table_bytes, graph.table_bytes() + attack.table_bytes());
  }
};

// The computation penalties that one source gives, by the share of the memory that is kept.
struct PublishedPenalties {
  std::string label{};  // of the hashes that they hold for; empty if only for these parameters
  std::string source{};
  std::vector<Coordinate> points{};
};

// A graph made from the steps of the hash whose addresses are fixed.
struct DerivedGraph {
  std::string name;
  void (*check)(const Params&) = nullptr;                       // throws a UsageError
  Graph (*extend)(const Graph&, std::uint64_t seed) = nullptr;  // null adds no step
};

// A chain in which each node also reads the one that the scheme's rule gives it.
struct ChainGraph {
  std::string name;
  std::uint64_t (*referenced)(std::uint64_t node, std::uint64_t random_word);
};

// A scheme may leave out any of them.
struct KnownAttacks {
  // None unless the parameters meet the source's conditions.
  PublishedPenalties (*published)(const Params&) = nullptr;
  // With one lane. It is given only the part of the graph that is the same for every password, and
  // learns each later address from its own state.
  Executed (*execute)(const Params&, const Input&, const Graph& fixed_part, const Policy&,
                      const Limits&) = nullptr;
  // For the strategy `least-harm`. Above `simulated_mcost` its penalty may be extrapolated.
  Algebras (*algebras)(const Params&) = nullptr;
  std::uint64_t simulated_mcost = 0;
  std::string_view shares = "1,7/8,3/4,1/2";  // that show its curve
  bool has_setup_checkpoints = false;
  bool fills_independently = false;  // no memory of the hash needs the result of the one before
  std::vector<DerivedGraph> derived_graphs{};
  std::vector<ChainGraph> chain_graphs{};
};

}  // namespace gpubench::tradeoff
