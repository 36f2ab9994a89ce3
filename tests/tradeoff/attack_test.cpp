#include <gtest/gtest.h>

#include <map>
#include <random>

#include "commands/tradeoff/curve.hpp"
#include "commands/tradeoff/graphs.hpp"
#include "commands/tradeoff/layout.hpp"
#include "commands/tradeoff/requests.hpp"
#include "commands/tradeoff/search.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/arithmetic.hpp"
#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "cpu/engine.hpp"
#include "schemes/list.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench::tradeoff {
namespace {

ParamsPtr make(const std::string& scheme, const Settings& settings) {
  return find_scheme(scheme).parse(settings);
}

Input input_for(unsigned serial) {
  return {to_bytes("password " + std::to_string(serial)), to_bytes("sixteen salt bytes")};
}

Graph graph_of(const Params& params, unsigned serial = 0) {
  return trace(params, input_for(serial)).graphs.back();
}

std::vector<ParamsPtr> every_kind() {
  return {make("lyra2", {{"mcost", "24"}, {"columns", "3"}}),
          make("lyra2", {{"mcost", "48"}, {"columns", "3"}, {"threads", "2"}}),
          make("argon2d", {{"mcost", "96"}, {"threads", "3"}}),
          make("argon2id", {{"mcost", "64"}, {"tcost", "2"}}),
          make("argon2i", {{"mcost", "128"}}),
          make("scrypt", {{"mcost", "64"}, {"blocks", "1"}}),
          make("tigerphs", {{"mcost", "5"}, {"threads", "2"}})};
}

// Of every strategy and order, with checkpoints that take some of `bytes`.
Policy any_plan(const Graph& sample, std::uint64_t bytes, std::mt19937& random) {
  const auto pick = [&](std::initializer_list<double> among) {
    return among.begin()[random() % among.size()];
  };
  const Layout layout{pick({0, 0, 0.125}), pick({0, 2}),
                      sample.fixed_size() == sample.size() && random() % 2 == 0};
  Policy policy = fit(sample, layout, static_cast<std::uint64_t>(pick({0, 0.2, 0.5}) * real(bytes)))
                      .value_or(Fitted{{.steps = sample.size()}})
                      .policy;
  policy.cheap = pick({0, 0, 16});
  policy.early = random() % 2 == 0 ? sample.fixed_size() : 0;
  policy.lookahead = pick({0, 0.3, 1});
  policy.cache = random() % 4 != 0;
  return policy;
}

// Plays the pebble game by its rules, apart from the attack's own books.
class Referee final : public Worker {
 public:
  explicit Referee(const Graph& graph) : graph_(graph) {}

  void compute(StepIndex index, const Takeovers& takeovers) override {
    for (const Value input : graph_[index].inputs()) EXPECT_TRUE(held_.contains(input));
    for (unsigned slot = 0; slot < graph_.slots(); ++slot) {
      if (!graph_[index].writes(slot)) continue;
      if (takeovers[slot] != none) {
        EXPECT_TRUE(takeovers[slot] == graph_[index].replaced(slot) || graph_.shape().in_place);
        drop(takeovers[slot]);
      }
      const Value output = graph_.value(index, slot);
      if (held_.try_emplace(output, true).second) bytes_ += graph_.bytes(output);
    }
    peak = std::max(peak, bytes_);
    moves.push_back(index);
    ++steps;
  }
  void drop(Value value) override {
    EXPECT_EQ(held_.erase(value), 1U);
    bytes_ -= graph_.bytes(value);
    moves.push_back(~value);
  }

  std::vector<std::uint32_t> moves;
  std::uint64_t peak = 0;
  std::uint64_t steps = 0;

 private:
  const Graph& graph_;
  std::map<Value, bool> held_;
  std::uint64_t bytes_ = 0;
};

TEST(Graph, IsThatOfTheHashAndItsMemory) {
  for (const ParamsPtr& params : every_kind()) {
    SCOPED_TRACE(params->describe());
    const Trace traced = trace(*params, input_for(0));
    const Graph& graph = traced.graphs.back();
    EXPECT_EQ(traced.hash, cpu::reference_hash(*params, input_for(0)));
    const std::uint64_t running = params->scheme().name == "scrypt"
                                      ? graph.shape().block_bytes
                                      : graph.lanes() * graph.shape().state_bytes;
    EXPECT_EQ(graph.honest_bytes(), params->memory_bytes() + running);
    EXPECT_NEAR(graph.size(), params->graph_steps(), 2 * graph.lanes());

    const Outcome honest = simulate(graph, {.steps = graph.size()}, {graph.honest_bytes(), 1000});
    EXPECT_EQ(honest.steps, graph.size());
    EXPECT_EQ(honest.depth, graph.depth());
    EXPECT_EQ(honest.peak_bytes, graph.honest_bytes());
  }
}

// What an attack reads ahead must be the same for every password, and all that is.
TEST(Graph, FixedPartIsWhatPasswordsHaveInCommon) {
  for (const ParamsPtr& params : every_kind()) {
    const Graph first = graph_of(*params);
    StepIndex common = first.size();
    for (unsigned serial = 1; serial < 8; ++serial) {
      const Graph other = graph_of(*params, serial);
      StepIndex same = 0;
      while (same < common && first[same].read == other[same].read) ++same;
      common = same;
    }
    EXPECT_LE(first.fixed_size(), common) << params->describe();
    // Argon2d's third block has only one to choose from.
    EXPECT_GE(first.fixed_size() + (params->scheme().name == "argon2d" ? 1 : 0), common)
        << params->describe();
  }
}

TEST(Graph, CatenaReadsTheRowBeforeInBitReversedOrder) {
  const auto second_input = [](const char* name, StepIndex node) {
    const Graph graph = named_graph(name, 128);
    return graph[node].read_count == 2 ? graph[node].read[1] : none;
  };
  EXPECT_EQ(second_input("catena-3", 9), none);
  EXPECT_EQ(second_input("catena-3", 64 + 0b00011), 32U + 0b11000);
  EXPECT_EQ(second_input("enhanced-catena-3", 8 + 0b001), 0b100U);
  EXPECT_EQ(second_input("sliding-reverse", 0b1'0011), 0b1100U);
  EXPECT_THROW(named_graph("catena-2", 128), UsageError);
}

TEST(Attack, KeepsTheRulesAndItsMemory) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const ParamsPtr& params : every_kind()) {
    SCOPED_TRACE(params->describe());
    const Graph sample = graph_of(*params);
    const Graph graph = graph_of(*params, 1);
    int finished_at_a_cost = 0;
    for (int trial = 0; trial < 16; ++trial) {
      const std::uint64_t bytes =
          params->memory_bytes() * (trial % 2 == 0 ? 7 : 1 + random() % 6) / 8;
      Referee referee(graph);
      Attack attack(graph, any_plan(sample, bytes, random), {bytes, 5'000}, &referee);
      StepIndex done = 0;
      while (done < graph.size() && attack.advance()) ++done;
      EXPECT_LE(referee.peak, bytes);
      EXPECT_LE(referee.steps, 5'000U);
      EXPECT_EQ(referee.steps, attack.outcome().steps);
      EXPECT_EQ(done == graph.size(), attack.outcome().ending == Ending::finished);
      if (done < graph.size()) continue;
      EXPECT_EQ(referee.peak, attack.outcome().peak_bytes);
      finished_at_a_cost += referee.steps > graph.size() ? 1 : 0;
    }
    EXPECT_GT(finished_at_a_cost, 0);
  }
}

// Two hashes that part ways at some step must be attacked alike until that step.
TEST(Attack, NeverSeesAnAddressEarly) {
  constexpr std::uint64_t blocks = 200;
  const auto build = [](std::uint64_t fork, unsigned future) {
    std::mt19937 addresses(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    Graph graph({});
    graph.add(0, {}, {0}, cpu::Addresses::fixed);
    for (std::uint64_t i = 1; i < blocks; ++i) {
      if (i == fork) addresses.seed(future);
      graph.add(0, {i - 1, addresses() % i}, {i},
                i < 60 ? cpu::Addresses::fixed : cpu::Addresses::from_data);
    }
    return graph;
  };
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  int parted = 0;
  for (int trial = 0; trial < 24; ++trial) {
    const std::uint64_t fork = 60 + random() % 130;
    const Policy policy = any_plan(build(60, 99), 90, random);
    const auto moves = [&](unsigned future, std::uint64_t steps) {
      const Graph graph = build(fork, future);
      Referee referee(graph);
      Attack attack(graph, policy, {90, 20'000}, &referee);
      for (std::uint64_t step = 0; step < steps && attack.advance();) ++step;
      return referee.moves;
    };
    EXPECT_EQ(moves(1, fork), moves(2, fork));
    parted += moves(1, fork + 10) != moves(2, fork + 10) ? 1 : 0;
  }
  EXPECT_GT(parted, 12);
}

TEST(Attack, ExecutedGivesTheHashInTheSimulatedSteps) {
  const std::vector<ParamsPtr> all{
      make("lyra2", {{"mcost", "24"}, {"columns", "4"}}),
      make("lyra2", {{"mcost", "3"}, {"columns", "1"}, {"tcost", "3"}}),
      make("lyra2",
           {{"mcost", "21"}, {"columns", "5"}, {"blocks", "8"}, {"sponge", "half-round-blamka"}}),
      make("lyra2", {{"mcost", "18"}, {"columns", "7"}, {"outlen", "200"}}),
      make("lyra2", {{"mcost", "24"}, {"columns", "6"}, {"variant", "v2.5-rot128"}}),
      make("lyra2", {{"mcost", "24"}, {"columns", "6"}, {"variant", "v2.5-rot256"}}),
      make("scrypt", {{"mcost", "32"}, {"blocks", "1"}}),
      make("scrypt", {{"mcost", "16"}, {"blocks", "5"}, {"threads", "3"}})};
  std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const ParamsPtr& params : all) {
    SCOPED_TRACE(params->describe());
    const Graph sample = graph_of(*params);
    const auto execute = params->scheme().attacks->execute;
    int finished = 0;
    for (unsigned serial = 1; serial <= 24; ++serial) {
      const Limits limits{sample.honest_bytes() * (6 + serial % 3) / 8, 5'000};
      const Policy policy = any_plan(sample, limits.bytes / 2, random);
      const Executed executed =
          execute(*params, input_for(serial), sample.fixed_part(), policy, limits);
      const Trace truth = trace(*params, input_for(serial));
      Outcome total;
      for (const Graph& graph : truth.graphs) {
        const Outcome outcome = simulate(graph, policy, limits);
        total.ending = std::max(total.ending, outcome.ending);
        total.steps += outcome.steps;
        total.peak_bytes = std::max(total.peak_bytes, outcome.peak_bytes);
      }
      ASSERT_EQ(executed.hash, total.ending == Ending::finished ? truth.hash : Bytes{});
      if (executed.hash.empty()) continue;
      EXPECT_EQ(executed.steps, total.steps);
      EXPECT_EQ(executed.peak_bytes, total.peak_bytes);
      // Three rows are too few to do without one.
      finished +=
          executed.steps > sample.size() * truth.graphs.size() || sample.fixed_size() == 3 ? 1 : 0;
    }
    EXPECT_GT(finished, 0);
  }
}

TEST(Search, RunsSetupInHalfTheRowsForNothing) {
  const std::vector setup{
      graph_of(*make("lyra2", {{"mcost", "64"}, {"columns", "2"}})).fixed_part()};
  const auto steps_in = [&](std::uint64_t rows) {
    return search(setup, {rows * 192 + 128, 2000}, "no-checkpoints", false).front().steps;
  };
  EXPECT_EQ(steps_in(34), 64);
  EXPECT_GT(steps_in(32), 64);
}

TEST(Curve, StopsSoonAfterItsListenerThrows) {
  struct Cancelled {};
  // Each would take a minute or more.
  for (const auto& [subject, strategy] : std::vector<std::pair<Subject, std::string>>{
           {{make("lyra2", {{"mcost", "4096"}, {"columns", "8"}})}, ranking},
           {{make("argon2d", {{"mcost", "65536"}})}, least_harm}}) {
    int calls = 0;
    const auto starting = [&](double) {
      if (++calls == 2) throw Cancelled();
    };
    const TradeoffOptions options{.max_work = most_steps, .strategy = strategy};
    const double start = wall_clock();
    EXPECT_THROW(curve(subject, options, {}, {0.125, 0.1}, starting), Cancelled);
    EXPECT_LT(wall_clock() - start, 15) << strategy;
  }
}

TEST(Requests, CostHalfAGapInAChain) {
  Graph chain({});
  chain.add(0, {}, {0}, cpu::Addresses::fixed);
  for (std::uint64_t i = 1; i < 1000; ++i) chain.add(0, {i - 1}, {i}, cpu::Addresses::fixed);
  const Requests requests = sample_requests(chain, 0.25, 1, unlimited);
  EXPECT_NEAR(real(requests.steps) / real(requests.count), 1.5, 0.03);
  EXPECT_EQ(sample_requests(chain, 1, 1, unlimited).steps, 0U);
  EXPECT_LT(sample_requests(chain, 0.25, 1, 100).steps, 104U);
}

TEST(Share, ReadsAndWrites) {
  EXPECT_EQ(parse_shares("3/4, 0.5,25%,1,1/2"), (std::vector{0.75, 0.5, 0.25, 1.0}));
  for (const char* bad :
       {"", "0", "5/4", "-1/-2", "1/0", "0/0", "nan", "inf", "1/2,", "1/2/3", "x"}) {
    EXPECT_THROW(parse_shares(bad), UsageError) << bad;
  }
  EXPECT_EQ(format_share(9.0 / 16), "9/16");
  EXPECT_EQ(format_share(0.06258138), "0.06259");
}

}  // namespace
}  // namespace gpubench::tradeoff
