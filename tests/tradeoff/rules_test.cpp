#include <gtest/gtest.h>

#include <bit>
#include <map>
#include <random>
#include <set>

#include "commands/tradeoff/graphs.hpp"
#include "schemes/list.hpp"
#include "schemes/lyra2/backwards.hpp"
#include "schemes/lyra2_v1/params.hpp"
#include "schemes/pebbling/known_attacks.hpp"
#include "schemes/tigerphs/reference.hpp"

namespace gpubench::tradeoff {
namespace {

using cpu::plain_lyra2::Duplex;

// A hash of either version, with the graph of one input and a worker that has no rows yet.
struct Sponges {
  Sponges(const std::string& scheme, const Settings& settings, unsigned serial)
      : params(find_scheme(scheme).parse(settings)),
        v1(dynamic_cast<const Lyra2V1Params*>(params.get())),
        shape(v1 != nullptr ? v1->shape : dynamic_cast<const Lyra2Params&>(*params)),
        input{to_bytes(std::to_string(serial)), to_bytes("salt")},
        truth(trace(*params, input)),
        graph(truth.graphs.back()),
        algebras(params->scheme().attacks->algebras(*params)),
        rows(graph, algebras, shape, v1 != nullptr ? Lyra2V1Params::spin : shape.spin(), starts()) {
  }

  [[nodiscard]] std::vector<Duplex> starts() const {
    if (v1 != nullptr) return {Duplex(shape, cpu::plain_lyra2::padded(shape, input, {}, 8))};
    if (shape.lanes == 1) return {Duplex(shape, input, {})};
    std::vector<Duplex> all;
    for (std::uint64_t lane = 0; lane < shape.lanes; ++lane) {
      all.emplace_back(shape, input, std::vector{shape.lanes, lane});
    }
    return all;
  }

  [[nodiscard]] std::vector<std::array<std::uint64_t, 12>> contents(Piece piece) const {
    std::vector<std::array<std::uint64_t, 12>> cells(shape.columns);
    for (std::uint64_t c = 0; c < shape.columns; ++c) cells[c] = rows.cell(piece, c).w;
    return cells;
  }

  // What one lane adds to the hash. Its last step must be the latest that was run.
  [[nodiscard]] Bytes part_of(std::uint64_t lane) const {
    const StepIndex last = graph.maker(graph.latest_state(lane));
    const unsigned slot = v1 != nullptr && graph[last].writes(1) ? 1 : 0;
    return rows.sponge(lane).finish(
        rows.cell(piece_of(last, slot), shape.is_draft() ? rows.last_column() : 0));
  }

  ParamsPtr params;
  const Lyra2V1Params* v1;
  Lyra2Shape shape;
  Input input;
  Trace truth;
  const Graph& graph;
  Algebras algebras;
  RowWorker rows;
};

void mix_in(Bytes& hash, const Bytes& part) {
  hash.resize(part.size());
  std::ranges::transform(hash, part, hash.begin(), std::bit_xor{});
}

// Few rows, so that many steps name one twice.
TEST(Rules, EachRecoversTheRowThatTheHonestHashHad) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto any = [&](std::initializer_list<const char*> among) {
    return among.begin()[random() % among.size()];
  };
  std::map<std::string, std::set<Move>> moves;
  int aliased = 0;
  int doubled = 0;
  for (unsigned serial = 0; serial < 200; ++serial) {
    Settings settings{{"mcost", any({"12", "18", "24"})},
                      {"tcost", any({"1", "2", "3"})},
                      {"columns", any({"1", "3", "8", serial % 8 == 0 ? "300" : "5"})}};
    const std::string kind =
        any({"blake2b", "blamka", "half-round-blamka", "v2.5-rot128", "v2.5-rot256", "v1"});
    if (kind.starts_with("v2")) settings["variant"] = kind;
    if (kind == "v1") settings["mcost"] = any({"4", "8", "16"});
    if (!kind.starts_with('v')) {
      settings.insert({{"sponge", kind},
                       {"blocks", any({"8", "10", "12"})},
                       {"rounds", any({"1", "2"})},
                       {"threads", any({"1", "1", "3"})}});
    }
    Sponges hash(kind == "v1" ? "lyra2-v1" : "lyra2", settings, serial);
    SCOPED_TRACE(hash.params->describe());

    std::vector<Rule> all;
    for (StepIndex index = 0; index < hash.graph.size(); ++index) {
      const Relation step(hash.graph, index, hash.algebras);
      const std::vector<Rule> rules = rules_of(step, index);
      for (std::size_t i = 0; i <= step.updates.size(); ++i) hash.rows.apply(rules[i]);
      all.insert(all.end(), rules.begin(), rules.end());
      aliased += std::set(step.reads.begin(), step.reads.end()).size() < step.reads.size() ? 1 : 0;
      doubled += step.is_doubled() ? 1 : 0;
    }
    Bytes result;
    for (std::uint64_t lane = 0; lane < hash.shape.lanes; ++lane)
      mix_in(result, hash.part_of(lane));
    ASSERT_EQ(result, hash.truth.hash);

    for (const Rule& rule : all) {
      const auto honest = hash.contents(rule.out);
      hash.rows.drop(rule.out);
      hash.rows.apply(rule);
      ASSERT_EQ(hash.contents(rule.out), honest)
          << "step " << rule.step << ", move " << int(rule.move);
      moves[kind].insert(rule.move);
    }
  }
  EXPECT_EQ(moves.size(), 6U);
  for (const auto& [kind, used] : moves) EXPECT_EQ(used.size(), 4U) << kind;
  EXPECT_GT(aliased, 500);
  EXPECT_GT(doubled, 100);
}

// The worker has only what the planner kept, so a rule that read more than it names would throw.
TEST(LeastHarm, ComputesLanesAndVersion1WithinItsBytes) {
  for (const auto& [scheme, settings] : std::vector<std::pair<std::string, Settings>>{
           {"lyra2", {{"mcost", "96"}, {"columns", "64"}, {"threads", "2"}}},
           {"lyra2", {{"mcost", "96"}, {"columns", "64"}, {"threads", "4"}, {"sponge", "blake2b"}}},
           {"lyra2-v1", {{"mcost", "90"}, {"columns", "64"}}}}) {
    Sponges hash(scheme, settings, 1);
    SCOPED_TRACE(hash.params->describe());
    const Limits limits{hash.params->memory_bytes() / 8 * 7, 1'000'000};
    LeastHarm attack(hash.graph, {hash.graph.size(), hash.algebras}, limits, &hash.rows);
    Bytes result;
    for (StepIndex index = 0; index < hash.graph.size(); ++index) {
      ASSERT_TRUE(attack.advance());
      if (index + hash.shape.lanes >= hash.graph.size())
        mix_in(result, hash.part_of(hash.graph[index].lane));
    }
    EXPECT_EQ(result, hash.truth.hash);
    EXPECT_EQ(hash.rows.steps(), attack.outcome().steps);
    EXPECT_GT(hash.rows.steps(), hash.graph.size());
    EXPECT_EQ(hash.rows.peak_bytes(), attack.outcome().peak_bytes);
    EXPECT_LE(hash.rows.peak_bytes(), limits.bytes);
  }
}

// A graph that grows a step at a time has no later address to see.
TEST(LeastHarm, AttacksAGrowingGraphAsItDoesAWholeOne) {
  for (const char* sponge : {"blake2b", "blamka", "half-round-blamka"}) {
    const Sponges hash("lyra2", {{"mcost", "128"}, {"columns", "64"}, {"sponge", sponge}}, 2);
    const Policy policy{hash.graph.size(), hash.algebras};
    const Limits limits{hash.params->memory_bytes() / 16 * 15, 1'000'000};
    const Executed executed = hash.params->scheme().attacks->execute(
        *hash.params, hash.input, hash.graph.fixed_part(), policy, limits);
    const Outcome counted = simulate(hash.graph, policy, limits);
    EXPECT_EQ(executed.hash, hash.truth.hash);
    EXPECT_EQ(executed.steps, counted.steps);
    EXPECT_EQ(executed.peak_bytes, counted.peak_bytes);
    // Only BlaMka is dearer backwards.
    EXPECT_EQ(counted.time > real(counted.depth), hash.shape.sponge != Sponge::blake2b);
    EXPECT_GT(counted.work, real(counted.steps));
  }
}

TEST(Rules, TigerPhsGivesEitherOperandFromTheOther) {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  constexpr std::size_t words = 128;
  for (const std::size_t chunk : {words, std::size_t{16}}) {
    std::array<std::uint32_t, words> previous{};
    std::array<std::uint32_t, words> referenced{};
    std::array<std::uint32_t, words> block{};
    cpu::EightWords start{};
    for (const std::span<std::uint32_t> part :
         std::initializer_list<std::span<std::uint32_t>>{previous, referenced, start}) {
      for (std::uint32_t& word : part) word = static_cast<std::uint32_t>(random());
    }
    cpu::EightWords state = start;
    std::uint32_t z = 1;
    cpu::plain_tiger::mix(start, z, state, previous.data(), referenced.data(), chunk, block);

    for (std::size_t i = 0; i < words; ++i) {
      const std::size_t logged = referenced[i - i % chunk] % (words / chunk);
      const std::uint32_t before = i < 8 ? start[i] : block[i - 8];
      const std::uint32_t mixed = std::rotr(block[i], 8);
      EXPECT_EQ(mixed ^ (before + previous[logged * chunk + i % chunk]), referenced[i]);
      EXPECT_TRUE(chunk < words || (mixed ^ referenced[i]) - before == previous[i]);
    }
  }
}

TEST(Rules, Argon2UndoesOnlyItsXor) {
  const ParamsPtr params = find_scheme("argon2d").parse({{"mcost", "16"}, {"tcost", "2"}});
  const Graph graph = trace(*params, {to_bytes("x"), to_bytes("saltsalt")}).graphs.back();
  const Algebras algebras = params->scheme().attacks->algebras(*params);
  EXPECT_EQ(rules_of(Relation(graph, 9, algebras), 9).size(), 1U);
  const std::vector<Rule> later = rules_of(Relation(graph, 25, algebras), 25);
  ASSERT_EQ(later.size(), 4U);
  EXPECT_EQ(std::ranges::count(later[0].inputs(), piece_of(9, 0)), 0);
  EXPECT_EQ(std::ranges::count(later, Move::exclusive_or, &Rule::move), 3);
  EXPECT_EQ(std::ranges::count(later, piece_of(9, 0), &Rule::out), 1);
}

// Argon2 with one word for a block, and with books of its own.
class WordWorker final : public RuleWorker {
 public:
  explicit WordWorker(const Graph& graph) : graph_(graph) {}

  static std::uint64_t compress(StepIndex index, std::uint64_t previous, std::uint64_t referenced) {
    return std::mt19937_64(index + 3 * previous + 5 * referenced)();
  }

  void apply(const Rule& rule) override {
    const Step& step = graph_[rule.step];
    const auto read = [&](unsigned i) {
      return i < step.read_count ? held.at(piece_of(graph_, step.read.at(i))) : 0;
    };
    const std::uint64_t word = rule.move == Move::forward
                                   ? compress(rule.step, read(0), read(1))
                                   : held.at(rule.in[0]) ^ held.at(rule.in[1]);
    held[rule.out] = word;
    most_held = std::max(most_held, held.size());
    steps += rule.move == Move::forward ? 1 : 0;
  }
  void drop(Piece piece) override { EXPECT_EQ(held.erase(piece), 1U); }

  std::map<Piece, std::uint64_t> held;
  std::size_t most_held = 0;
  std::uint64_t steps = 0;

 private:
  const Graph& graph_;
};

TEST(LeastHarm, ComputesArgon2InTheStepsAndBlocksThatItClaims) {
  for (const auto& [tcost, blocks] : {std::pair{"1", 171U}, {"2", 640U}, {"3", 896U}}) {
    const ParamsPtr params = find_scheme("argon2d").parse({{"mcost", "1024"}, {"tcost", tcost}});
    const Graph graph = trace(*params, {to_bytes("x"), to_bytes("saltsalt")}).graphs.back();
    WordWorker worker(graph);
    LeastHarm attack(graph, {graph.size(), params->scheme().attacks->algebras(*params)},
                     {blocks * KiB, 1'000'000}, &worker);
    std::vector<std::uint64_t> honest;
    for (StepIndex index = 0; index < graph.size(); ++index) {
      const auto read = [&](unsigned i) {
        return i < graph[index].read_count ? honest[graph[index].read.at(i)] : 0;
      };
      honest.push_back(WordWorker::compress(index, read(0), read(1)) ^ read(2));
      ASSERT_TRUE(attack.advance());
      ASSERT_EQ(worker.held.at(piece_of(index, 0)), honest.back());
    }
    EXPECT_EQ(worker.most_held, blocks);
    EXPECT_EQ(worker.steps, attack.outcome().steps);
    EXPECT_LT(worker.steps, 15U * graph.size());
  }
}

}  // namespace
}  // namespace gpubench::tradeoff
