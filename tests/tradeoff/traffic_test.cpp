// Holds the ceilings' sums for caches and spared writes to the addresses of the reference code.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "commands/tradeoff/graphs.hpp"
#include "core/arithmetic.hpp"
#include "schemes/list.hpp"

namespace gpubench::tradeoff {
namespace {

// A step reads the previous block first, and then the one at a computed address.
constexpr std::size_t reference = 1;

Graph last_graph_of(const Params& params) {
  return trace(params, {to_bytes("password"), to_bytes("sixteen salt bytes")}).graphs.back();
}

// With room for `held` blocks on average. Where addresses depend on the data the cache holds the
// newest; where they are fixed, it spends its room on the shortest waits.
double reads_caught(const Graph& graph, double held) {
  double caught = 0;
  std::multiset<double> waits;
  for (StepIndex at = 0; at < graph.size(); ++at) {
    if (graph[at].read_count <= reference) continue;
    const double wait = at - graph.maker(graph[at].read[reference]);
    if (at < graph.fixed_size()) {
      waits.insert(wait);
    } else if (wait <= held) {
      ++caught;
    }
  }
  double room = held * graph.fixed_size();
  for (const double wait : waits) {
    room -= wait;
    if (room >= 0) ++caught;
  }
  return caught;
}

TEST(Traffic, NoSimulatedCacheCatchesMoreThanTheCeilingCounts) {
  const std::vector<std::pair<std::string, Settings>> cases{
      {"argon2d", {}},
      {"argon2d", {{"tcost", "3"}}},
      {"argon2d", {{"threads", "4"}}},
      {"argon2id", {}},
      {"argon2id", {{"tcost", "3"}}},
      {"argon2id", {{"threads", "4"}}},
      {"argon2i", {}},
      {"argon2i", {{"tcost", "3"}}},
      {"yescrypt", {}},
      {"tigerphs", {{"memory", "32MiB"}}},
      {"argon2i", {{"tcost", "3"}, {"argon2_version", "16"}}},
      {"argon2id", {{"tcost", "3"}, {"argon2_version", "16"}}}};
  for (auto [scheme, settings] : cases) {
    settings.emplace("memory", "4MiB");
    const ParamsPtr params = find_scheme(scheme).parse(settings);
    const Graph graph = last_graph_of(*params);
    const double block = real(graph.bytes(graph.latest(0)));
    const CaughtReads curve = params->cost().caught;
    for (const double share : {0.005, 0.05, 0.2}) {
      SCOPED_TRACE(params->describe() + " with " + std::to_string(share));
      const double caught =
          block * reads_caught(graph, share * real(params->memory_bytes()) / block);
      const double counted =
          curve.by_square_root * std::sqrt(share) + curve.by_cube_root * std::cbrt(share);
      EXPECT_LE(caught, counted);
      // yescrypt's catch falls as s·log s, which a square root bounds only loosely.
      EXPECT_GT(caught, counted / (scheme == "yescrypt" ? 5 : 3)) << "the sum is needlessly loose";
    }
  }
}

TEST(Traffic, Lyra2V1CountsTheRowsThatItsPassesReallyMake) {
  for (int rows = 3; rows <= 70; ++rows) {
    const ParamsPtr params = find_scheme("lyra2-v1")
                                 .parse({{"mcost", std::to_string(rows)},
                                         {"columns", "1"},
                                         {"tcost", std::to_string(1 + rows % 5)}});
    EXPECT_EQ(real(last_graph_of(*params).size()), params->graph_steps()) << rows;
  }
}

TEST(Traffic, TheBlocksThatNothingReadsAreSpared) {
  for (const ParamsPtr& params :
       {find_scheme("argon2i").parse({{"memory", "4MiB"}}),
        find_scheme("argon2i").parse({{"memory", "4MiB"}, {"tcost", "2"}}),
        find_scheme("tigerphs").parse({{"memory", "32MiB"}})}) {
    const Graph graph = last_graph_of(*params);
    std::set<StepIndex> read;
    for (StepIndex at = 0; at < graph.size(); ++at) {
      if (graph[at].read_count > reference) read.insert(graph.maker(graph[at].read[reference]));
    }
    const std::uint64_t block = graph.bytes(graph.latest(0));
    const std::uint64_t blocks = params->memory_bytes() / block;
    std::uint64_t unread = 0;
    for (std::uint64_t index = 0; index < blocks; ++index)
      unread += read.contains(graph.maker(graph.latest(index))) ? 0 : block;
    EXPECT_LE(real(unread), params->cost().spared_bytes) << params->describe();
    EXPECT_GT(real(unread), params->cost().spared_bytes / 2) << params->describe();
  }
}

TEST(Traffic, Argon2iVersion16SparesUnreadBlocksInEveryPass) {
  const ParamsPtr params =
      find_scheme("argon2i").parse({{"memory", "4MiB"}, {"tcost", "5"}, {"argon2_version", "16"}});
  const Graph graph = last_graph_of(*params);
  std::set<StepIndex> read;
  for (StepIndex at = 0; at < graph.size(); ++at) {
    ASSERT_LE(graph[at].read_count, 2U);
    if (graph[at].read_count > reference) read.insert(graph.maker(graph[at].read[reference]));
  }
  const Cost cost = params->cost();
  EXPECT_EQ(cost.traffic_bytes, 1024 * real(2 * graph.size()));
  const double unread = 1024 * real(graph.size() - read.size());
  EXPECT_LE(unread, cost.spared_bytes);
  EXPECT_GT(unread, 0.8 * cost.spared_bytes);
}

}  // namespace
}  // namespace gpubench::tradeoff
