#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "commands/report/naming.hpp"
#include "commands/report/run.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"
#include "schemes/list.hpp"
#include "tests/measure/fakes.hpp"
#include "tests/measure/records.hpp"

namespace gpubench {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Round numbers, so that the bounds can be worked out on paper.
const Card round_card{.id = "round",
                      .memory_bytes = 1e9,
                      .bytes_per_second = 1e11,
                      .compute_units = 10,
                      .clock_hertz = 1e9,
                      .cache_bytes = 1e6,
                      .shared_bytes_per_unit = 4e4,
                      .register_bytes_per_unit = 5e4,
                      .l1_bytes_per_unit = 1e4,
                      .link_bytes_per_second = 1e10};
const Cost round_cost{.memory_bytes = 1'000'000,
                      .occupancy = 0.5,
                      .traffic_bytes = 1e7,
                      .operations = 1e7,
                      .chain_instructions = 1e5,
                      .chain_reads = 3e4};

TEST(Ceiling, CountsEveryStoreThatCanHoldSBoxes) {
  Cost cost{
      .memory_bytes = 1000,
      .operations = 1,
      .chain_instructions = 1,
      .lookups = {
          .table_bytes = 25'000, .rounds = 1e6, .reads_per_round = 4, .instructions_per_round = 5}};
  // Two sets in shared memory and L1, two in registers, four in the cache, and 10 bytes a cycle.
  const Ceiling few = ceiling_of(round_card, cost);
  EXPECT_DOUBLE_EQ(few.lookups, (2.0 / 40 + 2.0 / 40 + (4.0 / 170 + 10.0 / 128)) * 1e4);
  EXPECT_EQ(few.hashes_per_second, few.lookups);
  EXPECT_EQ(few.with_host_memory, few.lookups);
  EXPECT_EQ(few.limited_by, "lookups");
  // Registers and the cache each serve one read a cycle, however many sets they hold.
  cost.lookups.table_bytes = 1000;
  EXPECT_DOUBLE_EQ(ceiling_of(round_card, cost).lookups, (50.0 / 40 + 0.25 + 0.25) * 1e4);
  EXPECT_EQ(ceiling_of(round_card, round_cost).lookups, 0);
}

TEST(Ceiling, IsTheLeastOfThreeBounds) {
  const Ceiling ceiling = ceiling_of(round_card, round_cost);
  EXPECT_DOUBLE_EQ(ceiling.chain_seconds, 1e-3);
  EXPECT_DOUBLE_EQ(ceiling.compute, 128'000);
  EXPECT_DOUBLE_EQ(ceiling.bandwidth, 10'000 + 4'000);
  EXPECT_DOUBLE_EQ(ceiling.capacity, 2'004'000);
  EXPECT_DOUBLE_EQ(ceiling.with_host_memory, 14'000 + 1'000);
  EXPECT_EQ(ceiling.hashes_per_second, ceiling.bandwidth);
  EXPECT_EQ(ceiling.in_flight, 14U);
  EXPECT_DOUBLE_EQ(ceiling_of(round_card, round_cost, {}, 2'000'000).hashes_per_second, 4'000);
}

TEST(Ceiling, SharesTheChipBetweenCachesAndWholeHashes) {
  Cost cost = round_cost;
  cost.spared_bytes = 2e6;
  EXPECT_DOUBLE_EQ(ceiling_of(round_card, cost).bandwidth, 12'500 + 4'000);
  // 20,000 a second leave each a tenth of its memory on chip, and 5e6 bytes of traffic.
  cost.caught.by_square_root = 3e6 / std::sqrt(0.1);
  EXPECT_NEAR(ceiling_of(round_card, cost).bandwidth, 20'000, 2);
  // A cache that catches little still adds to the hashes that fit whole.
  cost.caught.by_square_root = 2e6;
  EXPECT_THAT(ceiling_of(round_card, cost).bandwidth,
              testing::AllOf(testing::Gt(16'550), testing::Lt(16'700)));
}

TEST(Ceiling, NamesHostMemoryWhereItAddsOverFivePercent) {
  EXPECT_THAT(
      report::host_memory_caveat({.hashes_per_second = 100, .with_host_memory = 142}).value(),
      HasSubstr("could add 42%"));
  EXPECT_FALSE(report::host_memory_caveat({.hashes_per_second = 100, .with_host_memory = 104}));
}

TEST(Ceiling, ProbesOnlyRaiseIt) {
  const Ceiling slow = ceiling_of(round_card, round_cost, Probes{1e10, 8e-9, 1e11});
  EXPECT_DOUBLE_EQ(slow.hashes_per_second, 14'000);
  EXPECT_EQ(slow.basis, "catalogue:round");
  const Ceiling fast = ceiling_of(round_card, round_cost, Probes{2e11, 2e-9, 2e12});
  EXPECT_DOUBLE_EQ(fast.hashes_per_second, 28'000);
  EXPECT_DOUBLE_EQ(fast.compute, 200'000);
  EXPECT_EQ(fast.basis, "catalogue:round+probes");
}

TEST(Ceiling, AnUnknownCardNeedsProbesAndACpuHasNone) {
  DeviceInfo device{.kind = DeviceKind::gpu, .memory_bytes = 8 * GiB, .compute_units = 20};
  const Probes probes{3e11, 2e-9, 4e12};
  EXPECT_FALSE(ceiling_of(device, built_in_cards(), *lyra2(), {}, unlimited));
  EXPECT_EQ(ceiling_of(device, built_in_cards(), *lyra2(), probes, unlimited).value().basis,
            "driver+probes");
  device.kind = DeviceKind::cpu;
  EXPECT_FALSE(ceiling_of(device, built_in_cards(), *lyra2(), probes, unlimited));
}

TEST(Model, AnH100IsBoundByComputeThenBandwidthThenCapacity) {
  const auto limit = [](const std::string& rows) {
    const Record record = model_record(built_in_cards().find("h100"), lyra2({{"mcost", rows}}), {});
    const Figures figures = record.figures.value();
    EXPECT_EQ(figures.rate.median, figures.ceiling.value().hashes_per_second);
    EXPECT_EQ(figures.tuning.batch, figures.ceiling.value().in_flight);
    EXPECT_LE(figures.device_memory_bytes, 80 * GiB);
    return figures.ceiling.value().limited_by;
  };
  EXPECT_EQ(limit("3"), "bandwidth");
  EXPECT_EQ(limit("1024"), "bandwidth");
  EXPECT_EQ(limit("16384"), "capacity");
  const ParamsPtr tiny = lyra2({{"mcost", "4"}, {"columns", "4"}});
  EXPECT_EQ(parsed(model_record(built_in_cards().find("h100"), tiny, {}))["limited_by"], "compute");
}

Figures modelled(const std::string& card, const ParamsPtr& params, const Options& options = {}) {
  return model_record(built_in_cards().find(card), params, options).figures.value();
}

double cycles_in_wandering(const std::string& sponge) {
  const auto cost = [&](const char* tcost) {
    return lyra2({{"sponge", sponge}, {"tcost", tcost}})->cost();
  };
  return (cost("2").chain_cycles() - cost("1").chain_cycles()) / (cost("1").steps / 2);
}

TEST(Model, Lyra2HoldsNothingInSetupAndNineSixteenthsAsItStartsToWander) {
  EXPECT_DOUBLE_EQ(cycles_in_wandering("blamka"), 4 * 30 + 30);
  for (const int tcost : {1, 2, 8}) {
    const int passes = 1024 * tcost;
    double rows = 0;
    for (int pass = 0; pass < passes; ++pass) rows += std::min(1024.0, 576 + pass + 0.5);
    const double wandering = 150.0 * tcost / (112 + 150 * tcost);
    EXPECT_NEAR(lyra2({{"tcost", std::to_string(tcost)}})->cost().occupancy,
                wandering * rows / passes / 1024, 1e-9);
  }
}

TEST(Model, CoversTheAttacksThatAreKnownByArithmetic) {
  EXPECT_GE(modelled("h100", lyra2({{"mcost", "16384"}})).rate.median, 450);
  const ParamsPtr owasp = find_scheme("argon2id").parse({{"memory", "46MiB"}});
  EXPECT_GE(modelled("rtx4090", owasp).rate.median, 12'400);
}

TEST(Model, AnRtx4090LiesWithinAThirdAboveHashcatsArgon2id) {
  const ParamsPtr params = find_scheme("argon2id").parse({{"memory", "64MiB"}, {"tcost", "3"}});
  EXPECT_GE(1703 / modelled("rtx4090", params).rate.median, 0.75);
}

TEST(Model, TakesTheBestTradeOffThatFits) {
  const ParamsPtr params = find_scheme("scrypt").parse({{"memory", "128MiB"}});
  const Card& card = built_in_cards().find("rtx4090");
  const Ceiling best = modelled("rtx4090", params).ceiling.value();
  EXPECT_GT(best.keep, 1U);
  for (const Cost& attack : params->attacks()) {
    EXPECT_LE(ceiling_of(card, attack).hashes_per_second, best.hashes_per_second);
  }
  const Record record = model_record(card, params, {});
  EXPECT_EQ(parsed(record)["ceiling"]["keep"], best.keep);
  EXPECT_THAT(to_text(report::run_blocks({.records = std::vector{record}})),
              HasSubstr("keeps 1/" + std::to_string(best.keep)));
  EXPECT_EQ(ceiling_of(model_info(card), built_in_cards(), *params, {}, unlimited).value().keep,
            best.keep);

  const Figures cramped = modelled("rtx4090", params, {.memory_cap = MiB});
  EXPECT_GE(cramped.ceiling.value().keep, 128U);
  EXPECT_LE(cramped.device_memory_bytes, MiB);
}

TEST(Model, IsLabelledAndRefusesWhatDoesNotFit) {
  json fits = parsed(model_record(built_in_cards().find("T4"), lyra2(), {}));
  EXPECT_EQ(fits["source"], "modelled");
  EXPECT_EQ(fits["device"]["id"], "model:t4");
  EXPECT_EQ(fits["verified"], 0);
  EXPECT_FALSE(fits.contains("sampling"));

  json refused =
      parsed(model_record(built_in_cards().find("t4"), lyra2({{"mcost", "1048576"}}), {}));
  EXPECT_EQ(refused["status"], "infeasible");
  EXPECT_EQ(refused["bytes_needed"], 24 * GiB);
  EXPECT_EQ(refused["bytes_free"], 16 * GiB);
  EXPECT_EQ(model_record(built_in_cards().find("t4"), lyra2(), {.memory_cap = MiB}).bytes_free,
            MiB);
}

double cycles_a_step(const std::string& scheme, const Settings& settings) {
  const ParamsPtr params = find_scheme(scheme).parse(settings);
  return params->cost().chain_cycles() * real(params->parallelism()) / params->cost().steps;
}

// A kernel that exists cannot be quicker than the least that any kernel takes.
TEST(Chain, LiesUnderTheCyclesComputedForOurKernels) {
  std::ifstream file(SOURCE_DIR "/results/timing-model/cycles.jsonl");
  ASSERT_TRUE(file) << "results/timing-model/cycles.jsonl is missing";
  std::set<std::string> seen;
  for (std::string text; std::getline(file, text);) {
    SCOPED_TRACE(text);
    const json line = json::parse(text);
    const std::string scheme = line.at("scheme");
    seen.insert(scheme);
    Settings settings;
    for (const auto& [key, value] : line.at("parameters").items())
      settings[key] = value.is_string() ? value.get<std::string>() : value.dump();
    if (scheme == "lyra2") settings["sponge"] = line.at("sponge");
    const double step = cycles_a_step(scheme, settings);
    EXPECT_LT(step, line.at("step_cycles").get<double>());
    if (scheme == "lyra2") {
      // With one pass the two phases have as many steps.
      const Cost cost = lyra2({{"sponge", settings["sponge"]}})->cost();
      const double both = 2 * cost.chain_cycles() / cost.steps;
      const double wandering = cycles_in_wandering(settings["sponge"]);
      EXPECT_LT(both - wandering, line.at("setup_cycles").get<double>());
      EXPECT_LT(wandering, line.at("wandering_cycles").get<double>());
    } else if (scheme == "argon2id") {
      EXPECT_LT(cycles_a_step("argon2i", settings), line.at("independent_cycles").get<double>());
      EXPECT_LT(cycles_a_step("argon2d", settings), line.at("dependent_cycles").get<double>());
    }
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({"lyra2", "argon2id", "scrypt", "tigerphs"}));
}

}  // namespace
}  // namespace gpubench
