#include <gmock/gmock.h>

#include <cmath>
#include <latch>

#include "commands/advice/answer.hpp"
#include "commands/advice/logins.hpp"
#include "commands/advice/minimums.hpp"
#include "commands/advice/queue.hpp"
#include "commands/report/advice.hpp"
#include "core/units.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"
#include "schemes/list.hpp"
#include "tests/advice/scripted_cpu.hpp"

namespace gpubench::advice {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::uint64_t many = 500'000;

ParamsPtr params_of(const char* scheme, const char* memory, const char* t) {
  return find_scheme(scheme).parse({{"memory", memory}, {"tcost", t}});
}

// The chance of waiting in an M/M/c queue.
double erlang_c(std::uint64_t servers, double offered) {
  double blocking = 1;
  for (std::uint64_t n = 1; n <= servers; ++n)
    blocking = offered * blocking / (real(n) + offered * blocking);
  return blocking / (1 - offered / real(servers) * (1 - blocking));
}

TEST(Queue, AgreesWithErlangC) {
  constexpr double mean = 0.25;
  constexpr double rate = 40;
  std::vector<double> exponential(10'000);
  for (std::size_t i = 0; i < exponential.size(); ++i)
    exponential[i] = -mean * std::log((real(i) + 0.5) / 10'000);
  for (const std::uint64_t slots : {12U, 14U}) {
    const auto waits =
        simulate({.per_second = rate, .slots = slots, .logins = many}, exponential).waits;
    const double chance = erlang_c(slots, rate * mean);
    const double draining = real(slots) / mean - rate;
    EXPECT_NEAR(1 - real(static_cast<std::uint64_t>(std::ranges::count(waits, 0.0))) / many, chance,
                0.01);
    EXPECT_NEAR(mean_of(waits) / (chance / draining), 1, 0.06);
    EXPECT_NEAR(percentile_of(waits, 99) / (std::log(chance / 0.01) / draining), 1, 0.06);
  }
}

TEST(Queue, AgreesWithPollaczekKhinchine) {
  for (const std::vector<double>& times : {std::vector{0.1}, {0.05, 0.05, 0.05, 0.25}}) {
    double mean_square = 0;
    for (const double time : times) mean_square += time * time / real(times.size());
    const double expected = 7 * mean_square / (2 * (1 - 7 * mean_of(times)));
    EXPECT_NEAR(mean_of(simulate({.per_second = 7, .logins = many}, times).waits) / expected, 1,
                0.03);
  }
}

TEST(Queue, IsSeeded) {
  const auto waits = [](std::uint64_t seed) {
    return simulate({.per_second = 7, .logins = 100, .seed = seed}, std::vector{0.1}).waits;
  };
  EXPECT_EQ(waits(1), waits(1));
  EXPECT_NE(waits(1), waits(2));
}

TEST(Percentile, IsASampleAndKnowsWhatItNeeds) {
  std::vector<double> samples;
  for (int i = 100; i > 0; --i) samples.push_back(i);
  EXPECT_EQ(percentile_of(samples, 99), 99);
  EXPECT_EQ(percentile_of(samples, 50), 50);
  EXPECT_EQ(percentile_of({2, 3, 1}, 99), 3);
  EXPECT_EQ(samples_needed(99), 299);
  EXPECT_GE(percentile_supported(299), 99);
  EXPECT_LT(percentile_supported(298), 99);
}

TEST(Units, TakeRatesAndPercents) {
  EXPECT_EQ(parse_rate("--rate", "40/s"), 40);
  EXPECT_DOUBLE_EQ(parse_rate("--rate", "600 /min"), 10);
  EXPECT_EQ(parse_percent("--percentile", "99.9%", 50, 100), 99.9);
  EXPECT_EQ(parse_cores("--cores", "500m", 8), 0.5);
  EXPECT_EQ(parse_cores("--cores", "1.5", 8), 1.5);
  for (const char* bad : {"0", "9", "500M", "0,5", "-1", "0.1m", ""})
    EXPECT_THROW(parse_cores("--cores", bad, 8), UsageError) << bad;
}

class Serving : public testing::Test {
 protected:
  Logins serve(const LoginPlan& plan) {
    Checker checker(std::make_shared<ScriptedCpu>(now));
    const auto answers = checker.answers(params, 1, 0, 1);
    return serve_logins(cpu, params, answers, plan, {.clock = [&] { return now.load(); }},
                        [&](double seconds) { now += seconds; });
  }

  std::atomic<double> now = 0;
  ScriptedCpu cpu{now};
  ParamsPtr params = params_of("argon2id", "1MiB", "1");
};

TEST_F(Serving, AStallCountsAgainstEveryLoginThatItHoldsUp) {
  int hashes = 0;
  cpu.seconds = [&](const Params&) { return ++hashes == 100 ? 1 : 0.001; };
  const Logins logins = serve({.per_second = 100, .most = 1000, .seconds = 100});
  const auto is_slow = [](double seconds) { return seconds > 0.5; };
  EXPECT_EQ(std::ranges::count_if(logins.hash_seconds, is_slow), 1);
  EXPECT_GT(std::ranges::count_if(logins.latencies, is_slow), 35);
  EXPECT_NEAR(now, 10, 1);
}

TEST_F(Serving, TheSlotsHashAtTheSameTime) {
  std::latch together(3);
  cpu.seconds = [&](const Params&) {
    together.arrive_and_wait();
    return 0.1;
  };
  EXPECT_EQ(serve({.slots = 3, .least = 3}).hash_seconds, std::vector(3, 0.1));
}

TEST_F(Serving, AWrongHashOnAnyThreadLeavesNoTimes) {
  cpu.is_wrong = true;
  EXPECT_THROW(serve({.slots = 2, .least = 4}), Mismatch);
}

TEST(Minimums, FollowTheRulesOwnSumAndOwaspsTable) {
  Attacker attacker(Catalogue().find("t4"), {});
  const std::vector owasp{params_of("argon2id", "46MiB", "1"), params_of("argon2id", "19MiB", "2")};
  const auto judge = [&](const ParamsPtr& params) {
    return judge_minimums(params, owasp, attacker);
  };
  // The rule's least memory is 93,750 / (3t - 1) KiB.
  EXPECT_NEAR(judge(params_of("argon2id", "46875KiB", "1")).rule_hashes_per_second, rule_limit, 1);
  EXPECT_NEAR(judge(params_of("argon2id", "18750KiB", "2")).rule_hashes_per_second, rule_limit, 2);
  EXPECT_GT(judge(owasp[0]).rule_cached_hashes_per_second, rule_limit);
  // The rule's card has a published 99,400 a second for this.
  EXPECT_GT(judge(find_scheme("bcrypt").parse({{"tcost", "5"}})).rule_hashes_per_second, 99'400);
  EXPECT_EQ(judge(owasp[1]).meets_owasp, true);
  EXPECT_EQ(judge(params_of("argon2id", "45MiB", "1")).meets_owasp, false);
  EXPECT_EQ(judge(params_of("lyra2", "64MiB", "1")).meets_owasp, std::nullopt);
}

AdvisedSet entry_of(const char* scheme, double ceiling, std::optional<double> measured = {}) {
  return {.defender = {.params = params_of(scheme, "64MiB", "1")},
          .ceiling = Ceiling{.hashes_per_second = ceiling},
          .measured_rate = measured};
}

std::string verdict_on(std::vector<AdvisedSet> choices) {
  return report::verdict({.choices = std::move(choices)}).text;
}

TEST(Verdict, NeedsAFactorOfTwoOrRangesThatDoNotOverlap) {
  EXPECT_THAT(verdict_on({entry_of("lyra2", 201), entry_of("argon2id", 100)}),
              StartsWith("Argon2id costs"));
  EXPECT_THAT(verdict_on({entry_of("lyra2", 100), entry_of("argon2id", 201)}),
              StartsWith("Lyra2 costs"));
  EXPECT_THAT(verdict_on({entry_of("lyra2", 199), entry_of("argon2id", 100)}),
              StartsWith("too close"));
  EXPECT_THAT(verdict_on({entry_of("lyra2", 150, 101), entry_of("argon2id", 100, 80)}),
              StartsWith("Argon2id costs"));
  EXPECT_THAT(verdict_on({entry_of("lyra2", 150, 99), entry_of("argon2id", 100, 80)}),
              HasSubstr("overlap"));
  // A ceiling that a measurement passed decides nothing.
  EXPECT_THAT(verdict_on({entry_of("lyra2", 210, 140), entry_of("argon2id", 100, 160)}),
              StartsWith("too close"));
  EXPECT_THAT(
      verdict_on({entry_of("lyra2", 150), entry_of("argon2id", 100), entry_of("argon2d", 900)}),
      ContainsRegex("^too close[^.]* Argon2id and Lyra2"));
}

TEST(Verdict, IsWithheldOnABusyHost) {
  std::vector choices{entry_of("lyra2", 300), entry_of("argon2id", 100)};
  EXPECT_THAT(verdict_on(choices), testing::Not(HasSubstr("quiet")));
  choices[0].defender.warnings = {{.flag = "busy-host"}};
  EXPECT_THAT(verdict_on(choices), AllOf(StartsWith("none"), HasSubstr("busy")));
}

TEST(Verdict, IsAtEqualDefenderTime) {
  std::vector choices{entry_of("lyra2", 100), entry_of("argon2id", 240)};
  choices[0].advice.equal_time_factor = 1;
  choices[1].advice.equal_time_factor = 0.5;
  EXPECT_THAT(verdict_on(choices), AllOf(ContainsRegex("^too close[^.]* Lyra2 and Argon2id"),
                                         ContainsRegex("Argon2id's[^.]* 1.20 times")));
}

TEST(Answer, TakesInAGpuThatWasMeasuredLater) {
  const ParamsPtr params = params_of("lyra2", "64MiB", "1");
  const Record model = model_record(Catalogue().find("h100"), params, {});
  Record gpu = model_record(Catalogue().find("t4"), params, {});
  gpu.source = Source::measured;
  gpu.device.id = "cuda:0";
  const Record defender{
      .params = params,
      .role = Role::defender,
      .figures = Figures{},
      .advice = std::make_shared<Advice>(Advice{
          .recommended = true, .run = "one", .rank = 1, .against = "model:h100", .load = Load{}})};
  const std::vector records{defender, model, gpu};
  EXPECT_TRUE(gather(records).choices.at(0).measured_rate);
  EXPECT_THAT(to_text(report::answer_blocks(gather(records), Rents())),
              ContainsRegex("ranked[^.]* model:h100"));
  EXPECT_FALSE(gather(records, "model:h100").choices.at(0).measured_rate);
  EXPECT_THROW(gather(records, "cuda:1"), UsageError);
  EXPECT_THROW(gather(std::vector{model}), UsageError);
}

}  // namespace
}  // namespace gpubench::advice
