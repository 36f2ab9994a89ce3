#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "commands/advice/front.hpp"
#include "commands/report/advice.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/files/results.hpp"
#include "schemes/list.hpp"
#include "tests/advice/scripted_cpu.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench::advice {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::Not;
using testing::StartsWith;

// 0.25 ms for each pass over a MiB, and a little more than that to allocate it, shared among the
// lanes.
double steady(const Params& params) {
  const double passes = params.cost().steps * (params.scheme().name == "lyra2" ? 96 : 1024) /
                        real(params.memory_bytes());
  return 0.25e-3 * real(params.memory_bytes()) / MiB * (passes + 1.2) / real(params.parallelism());
}

std::function<double(const Params&)> with_cliff(std::uint64_t bytes) {
  return [bytes](const Params& params) {
    return steady(params) * (params.memory_bytes() > bytes ? 3 : 1);
  };
}

ParamsPtr argon2id(std::uint64_t kibibytes, std::uint64_t t) {
  return find_scheme("argon2id")
      .parse({{"mcost", std::to_string(kibibytes)}, {"tcost", std::to_string(t)}});
}

std::vector<std::string> flags_of(const AdvisedSet& entry) {
  std::vector<std::string> flags;
  for (const Warning& warning : entry.defender.warnings) flags.push_back(warning.flag);
  return flags;
}

Load load_of(const AdvisedSet& entry) { return entry.advice.load.value_or(Load{}); }
double ceiling_of(const AdvisedSet& entry) {
  return entry.ceiling.value_or(Ceiling{}).hashes_per_second;
}

class Tune : public testing::Test {
 protected:
  Tune() { cpu->seconds = steady; }

  Answer ask() {
    now = needed_seconds = 0;
    records =
        advise(question, test_host, attacker, [&](double seconds) { needed_seconds = seconds; });
    return gather(records);
  }
  AdvisedSet choose() { return ask().choices.at(0); }
  AdvisedSet refusal() { return ask().refusals.at(0); }
  void have_cores(std::uint64_t cores) {
    question.budget.cores = test_host.environment.host_cores = cores;
  }

  void fix_the_candidate() {
    cpu->seconds = [](const Params&) { return 0.25; };
    question.spaces[0].pinned = {{"mcost", "262144"}, {"tcost", "1"}, {"threads", "1"}};
    question.budget = {.latency_seconds = 1, .logins_per_second = 40, .cores = 16};
  }

  std::atomic<double> now = 0;
  std::shared_ptr<ScriptedCpu> cpu = std::make_shared<ScriptedCpu>(now);
  std::shared_ptr<ScriptedCpu> trusted = std::make_shared<ScriptedCpu>(now);
  TestHost test_host{.defender = cpu,
                     .checker_for = [this](const DeviceInfo&, const Scheme&) { return trusted; },
                     .environment = {.clock = [this] { return now.load(); },
                                     .others_cpu = [] { return 0.0; },
                                     .host_cores = 1},
                     .sleep = [this](double seconds) { now += seconds; },
                     .free_memory = {64 * GiB, "the cgroup limit"}};
  Attacker attacker{Catalogue().find("h100"), {}};
  Question question{.budget = {.latency_seconds = 0.1, .memory_bytes = 64 * MiB},
                    .spaces = {{&find_scheme("argon2id")}}};
  std::vector<Record> records;
  double needed_seconds = 0;
};

TEST_F(Tune, RaisesTToFillTheBudgetWhenMemoryIsCapped) {
  question.spaces.push_back({&find_scheme("lyra2")});
  const Answer answer = ask();
  ASSERT_EQ(answer.choices.size(), 2);
  for (const AdvisedSet& choice : answer.choices) {
    EXPECT_THAT(choice.defender.params->memory_bytes(), AllOf(Ge(16 * MiB), Le(64 * MiB)));
    EXPECT_THAT(load_of(choice).latency_seconds, AllOf(Ge(0.07), Le(0.085)));
    EXPECT_EQ(load_of(choice).latency_seconds, steady(*choice.defender.params));
    EXPECT_THAT(flags_of(choice), Contains("few-samples"));
  }
  EXPECT_EQ(answer.runners_up.size(), 4);
  EXPECT_LE(now, 40);
}

TEST_F(Tune, FindsTheBestPointOfACostWithACliff) {
  for (const std::uint64_t cliff : {9 * MiB, 13 * MiB, 23 * MiB, 45 * MiB}) {
    cpu->seconds = with_cliff(cliff);
    const AdvisedSet choice = choose();
    double best = 1e9;
    for (std::uint64_t size = 7 * KiB; size <= 64 * KiB; size += KiB) {
      for (std::uint64_t t = 1; cpu->seconds(*argon2id(size, t)) <= 0.085; ++t) {
        best = std::min(best, attacker.ceiling(*argon2id(size, t)).hashes_per_second);
      }
    }
    EXPECT_LE(choice.defender.params->memory_bytes(), cliff);
    const double optimum =
        choice.advice.optimum ? choice.advice.optimum->hashes_per_second : ceiling_of(choice);
    EXPECT_NEAR(optimum / best, 1, 0.07) << cliff / MiB;
    EXPECT_LE(ceiling_of(choice), 1.25 * optimum) << cliff / MiB;
  }
}

TEST_F(Tune, ClimbsToTheEdgeOfACliffBetweenTwoRungs) {
  question.spaces[0].pinned = {{"tcost", "8"}};
  cpu->seconds = with_cliff(23 * MiB);
  EXPECT_THAT(choose().defender.params->memory_bytes(), AllOf(Ge(22 * MiB), Le(23 * MiB)));
}

TEST_F(Tune, DoesNotTradeMemoryForPassesInsideASmallCache) {
  cpu->seconds = with_cliff(MiB);
  EXPECT_GE(choose().defender.params->memory_bytes(), 7 * MiB);
}

TEST_F(Tune, PicksTheDesignersSpongeUnlessAnotherFullRoundOneIsFaster) {
  question.spaces = {{&find_scheme("lyra2")}};
  EXPECT_THAT(choose().defender.params->describe(), HasSubstr("sponge=blamka"));
  cpu->seconds = [](const Params& params) {
    const std::string words = params.describe();
    if (words.find("half-round") != std::string::npos) return 0.3 * steady(params);
    return steady(params) * (words.find("blake2b") != std::string::npos ? 0.7 : 1);
  };
  EXPECT_THAT(choose().defender.params->describe(), HasSubstr("sponge=blake2b"));
  question.spaces[0].pinned = {{"sponge", "half-round-blamka"}};
  EXPECT_THAT(choose().defender.params->describe(), HasSubstr("sponge=half-round"));
}

TEST_F(Tune, TakesLanesOnlyWhileCoresAreSpare) {
  have_cores(4);
  const Answer idle = ask();
  // Of the four cores, two are left for a second login.
  EXPECT_EQ(idle.choices.at(0).defender.params->parallelism(), 2);
  EXPECT_TRUE(std::ranges::any_of(idle.runners_up, [](const AdvisedSet& entry) {
    return entry.defender.params->parallelism() == 1;
  }));

  // Lanes that waste a third of their time are not worth it on a busy server.
  cpu->seconds = [](const Params& params) {
    return steady(params) * (params.parallelism() > 1 ? 1.5 : 1);
  };
  question.budget.cores = 8;
  question.budget.logins_per_second = 400;
  EXPECT_EQ(choose().defender.params->parallelism(), 1);
}

TEST_F(Tune, SizesTheServerForAFixedCandidate) {
  fix_the_candidate();
  const Answer answer = ask();
  const Load load = load_of(answer.choices.at(0));
  EXPECT_DOUBLE_EQ(load.busy_cores, 10);
  EXPECT_EQ(load.mean_memory_bytes, 2560 * MiB);
  EXPECT_EQ(load.peak_memory_bytes, 4 * GiB);
  EXPECT_EQ(load.cores_needed, 11);
  EXPECT_TRUE(load.simulated);
  EXPECT_GT(load.latency_seconds, 0.25);
  EXPECT_THAT(to_text(report::answer_blocks(answer, Rents())), HasSubstr(", simulated"));
}

TEST_F(Tune, RefusesTheFixedCandidateOnEightCoresAndItsRemedyFits) {
  fix_the_candidate();
  question.budget.cores = 8;
  const Answer answer = ask();
  EXPECT_TRUE(answer.choices.empty());
  const AdvisedSet& refused = answer.refusals.at(0);
  EXPECT_EQ(refused.advice.limit, "cores");
  EXPECT_THAT(report::explain_refusal(refused),
              AllOf(HasSubstr("10 cores"), HasSubstr("2.5 GiB"), HasSubstr("--cores 12"),
                    HasSubstr("--rate 27/s")));
  question.budget.cores = 12;
  EXPECT_EQ(ask().choices.size(), 1);
  question.budget.cores = 8;
  question.budget.logins_per_second = 27;
  EXPECT_EQ(ask().choices.size(), 1);
}

TEST_F(Tune, NamesEachLimitThatBinds) {
  const auto binding = [&] {
    const Advice advice = refusal().advice;
    return advice.limit + ": " + advice.remedy;
  };
  fix_the_candidate();
  question.budget.total_memory_bytes = 2 * GiB;
  EXPECT_THAT(binding(), HasSubstr("total-memory: --total-memory 3072MiB"));
  question.budget = {.latency_seconds = 0.2};
  EXPECT_EQ(binding(), "latency: --latency 280ms");
  question.budget = {.latency_seconds = 1, .memory_bytes = 64 * MiB};
  EXPECT_EQ(binding(), "memory: --memory 256MiB");
  question.budget = {.attacker_below = 1};
  EXPECT_THAT(binding(), HasSubstr("attacker-below: --attacker-below "));
  question.budget = {.latency_seconds = 1};
  test_host.free_memory.bytes = 200 * MiB;
  EXPECT_THAT(binding(), HasSubstr("host: "));
  EXPECT_THAT(refusal().advice.reason, HasSubstr("the cgroup limit"));
}

TEST_F(Tune, KeepsWithinTheTotalMemoryAndTheCgroup) {
  have_cores(4);
  question.spaces[0].pinned = {{"threads", "1"}};
  question.budget.total_memory_bytes = 40 * MiB;
  EXPECT_LE(load_of(choose()).peak_memory_bytes, 40 * MiB);
  EXPECT_LE(cpu->most_bytes_held, 40 * MiB);

  question.budget.total_memory_bytes = 0;
  test_host.free_memory.bytes = 50 * MiB;
  EXPECT_THAT(choose().defender.notes, Contains(HasSubstr("the cgroup limit")));
  EXPECT_LE(cpu->most_bytes_held, 50 * MiB);
}

TEST_F(Tune, ConfirmsUnderRealLoadWhereItFits) {
  question.budget.logins_per_second = 30;
  question.max_seconds = 60;
  const Load load = load_of(choose());
  EXPECT_FALSE(load.simulated);
  EXPECT_GT(load.latency_seconds, 1.5 * load.hash_seconds);
  EXPECT_LE(load.latency_seconds, 0.1);
  question.budget.logins_per_second = 0.1;
  EXPECT_TRUE(load_of(choose()).simulated);
}

TEST_F(Tune, StepsDownWhenTheFreshRunMisses) {
  bool slowed = false;
  int long_hashes = 0;
  test_host.environment.progress = [&](const std::string& step) {
    slowed = slowed || step.starts_with("confirming");
  };
  cpu->seconds = [&](const Params& params) {
    long_hashes += slowed && steady(params) * 1.3 > 0.1 ? 1 : 0;
    return steady(params) * (slowed ? 1.3 : 1);
  };
  const AdvisedSet choice = choose();
  EXPECT_EQ(choice.advice.misses, 1);
  EXPECT_EQ(long_hashes, 5);
  EXPECT_THAT(load_of(choice).latency_seconds, AllOf(Ge(0.08), Le(0.1)));
}

TEST_F(Tune, OneStallCostsLittleAndALastingTailIsFlagged) {
  int since_confirming = -1000000;
  test_host.environment.progress = [&](const std::string& step) {
    if (step.starts_with("confirming") && since_confirming < 0) since_confirming = 0;
  };
  cpu->seconds = [&](const Params& params) {
    return steady(params) * (++since_confirming == 3 ? 5 : 1);
  };
  EXPECT_GE(load_of(choose()).median_seconds, 0.065);

  int hashes = 0;
  cpu->seconds = [&](const Params& params) {
    return steady(params) * (++hashes % 5 == 0 ? 2.5 : 1);
  };
  const AdvisedSet choice = choose();
  EXPECT_THAT(load_of(choice).latency_seconds, AllOf(Ge(0.06), Le(0.1)));
  EXPECT_THAT(flags_of(choice), Contains("long-tail"));
}

TEST_F(Tune, StallsOfLargeHashesLeaveTheWholeTimeToMorePasses) {
  question.spaces = {{&find_scheme("lyra2"), {{"sponge", "blake2b"}}}};
  question.budget.latency_seconds = 0.4;
  question.budget.memory_bytes = 0;
  const auto usual = [](const Params& params) { return 25e-9 * params.cost().steps; };
  cpu->seconds = usual;
  const AdvisedSet calm = choose();
  ASSERT_EQ(calm.defender.params->count("tcost"), 1);
  int hashes = 0;
  cpu->seconds = [&](const Params& params) {
    const bool is_large = 10 * params.memory_bytes() > 7 * calm.defender.params->memory_bytes();
    return usual(params) * (is_large && ++hashes % 5 == 0 ? 3 : 1);
  };
  EXPECT_GE(load_of(choose()).median_seconds, 0.8 * load_of(calm).median_seconds);
}

TEST_F(Tune, EndsWithin45SecondsHoweverNoisyTheHost) {
  question.spaces.push_back({&find_scheme("lyra2")});
  trusted->seconds = [](const Params& params) { return 2 * steady(params); };
  std::mt19937_64 random(test_host.seed);
  for (const double noise : {0.0, 0.1, 0.3, 0.6}) {
    cpu->seconds = [&](const Params& params) {
      return steady(params) * (1 - noise * std::log1p(-real(random() % 1000) / 1000));
    };
    const Answer answer = ask();
    EXPECT_LE(now, 45) << noise;
    EXPECT_EQ(answer.choices.size(), 2);
    for (const AdvisedSet& choice : answer.choices)
      EXPECT_GE(load_of(choice).median_seconds, noise < 0.2 ? 0.05 : 0.015) << noise;
  }
}

// The ratio that the verdict states.
double ratio_in(const Answer& answer) {
  const auto at_equal_time = [&](std::size_t scheme) {
    return ceiling_of(answer.choices.at(scheme)) *
           answer.choices.at(scheme).advice.equal_time_factor;
  };
  return at_equal_time(0) / at_equal_time(1);
}

TEST_F(Tune, StallsInOneSchemesRunsDoNotChangeTheVerdict) {
  question.budget = {
      .latency_seconds = 0.25, .total_memory_bytes = 400 * MiB, .logins_per_second = 20};
  question.spaces.push_back({&find_scheme("lyra2")});
  const auto first_sentence = [](const Answer& answer) {
    return split(report::verdict(answer).text, '.').front();
  };
  const Answer calm = ask();
  for (const std::string stalled : {"argon2id", "lyra2"}) {
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
      std::mt19937_64 random(seed);
      cpu->seconds = [&](const Params& params) {
        const bool stalls = params.scheme().name == stalled && random() % 5 == 0;
        return steady(params) * (stalls ? 6 : 1);
      };
      const Answer answer = ask();
      const std::size_t victim = stalled == "lyra2" ? 1 : 0;
      // Its advice must allow for the stalls, so the plain ceilings would mislead.
      EXPECT_GT(answer.choices.at(victim).advice.misses, 0);
      EXPECT_EQ(first_sentence(answer), first_sentence(calm)) << stalled << seed;
      EXPECT_NEAR(ratio_in(answer) / ratio_in(calm), 1, 0.1) << stalled << seed;
    }
  }
}

TEST_F(Tune, TheSchemesTakeTurnsAndGetOneAllowance) {
  question.spaces.push_back({&find_scheme("lyra2")});
  // The machine is slow for its first six seconds.
  cpu->seconds = [&](const Params& params) { return steady(params) * (now < 6 ? 2 : 1); };
  const Answer slowed = ask();
  cpu->seconds = steady;
  EXPECT_NEAR(ratio_in(slowed) / ratio_in(ask()), 1, 0.15);
  for (const AdvisedSet& choice : slowed.choices)
    EXPECT_DOUBLE_EQ(choice.advice.allowed_seconds, 0.085);
}

TEST_F(Tune, ABusyHostGetsAdviceButNoVerdict) {
  question.spaces.push_back({&find_scheme("lyra2")});
  test_host.environment.others_cpu = [&] { return 0.5 * now; };
  const Answer answer = ask();
  EXPECT_EQ(answer.choices.size(), 2);
  EXPECT_THAT(report::verdict(answer).text, AllOf(StartsWith("none"), HasSubstr("busy")));
  // In a container, half a core of work elsewhere on a large host is no disturbance.
  test_host.visible_cores = 64;
  EXPECT_THAT(report::verdict(ask()).text, AllOf(Not(StartsWith("none")), HasSubstr("equal")));
}

TEST_F(Tune, TheWorseOfItsTwoCostsIsTheBestThatFits) {
  question.budget = {.latency_seconds = 1, .memory_bytes = GiB};
  const auto area = [](const Params& params) {
    return real(params.memory_bytes()) * params.cost().steps;
  };
  std::vector<ParamsPtr> fitting;
  double least_ceiling = 1e18;
  double most_area = 0;
  for (std::uint64_t size = 8 * KiB; size <= 1024 * KiB; size += 8 * KiB) {
    std::uint64_t t = 0;
    while (steady(*argon2id(size, t + 1)) <= 0.85) ++t;
    const ParamsPtr& params = fitting.emplace_back(argon2id(size, t));
    least_ceiling = std::min(least_ceiling, attacker.ceiling(*params).hashes_per_second);
    most_area = std::max(most_area, area(*params));
  }
  const auto worse = [&](const ParamsPtr& params) {
    return std::max(attacker.ceiling(*params).hashes_per_second / least_ceiling,
                    most_area / area(*params));
  };
  const ParamsPtr chosen = choose().defender.params;
  EXPECT_LE(worse(chosen), 1.1 * worse(std::ranges::min(fitting, {}, worse)));
  EXPECT_GE(chosen->memory_bytes(), 512 * MiB);
}

TEST_F(Tune, AFrontIsNearEachBudgetAloneInUnderTwiceTheTimeOfTheLargest) {
  const std::vector<double> latencies{0.025, 0.05, 0.1, 0.2, 0.4};
  question.max_seconds = 0;
  now = 0;
  const std::vector<Answer> front =
      gather_front(advise_front(question, latencies, test_host, attacker, [](double) {}));
  const double together = now;
  ASSERT_EQ(front.size(), latencies.size());
  for (const Answer& answer : front) {
    question.budget.latency_seconds = answer.budget.latency_seconds;
    const Answer alone = ask();
    ASSERT_EQ(answer.choices.size(), alone.choices.size());
    for (std::size_t at = 0; at < alone.choices.size(); ++at)
      EXPECT_THAT(ceiling_of(answer.choices[at]) / ceiling_of(alone.choices[at]),
                  AllOf(Ge(0.8), Le(1.25)));
  }
  EXPECT_LE(together, 2 * now);
}

TEST_F(Tune, AFrontDoesNotRiseWhenTheMachineSlows) {
  question.max_seconds = now = 0;
  cpu->seconds = [&](const Params& params) { return steady(params) * (1 + now / 10); };
  const std::vector<Answer> front =
      gather_front(advise_front(question, {0.1, 0.101, 0.102}, test_host, attacker, [](double) {}));
  ASSERT_EQ(front.size(), 3U);
  for (std::size_t at = 1; at < front.size(); ++at)
    EXPECT_LE(ceiling_of(front[at].choices.at(0)), ceiling_of(front[at - 1].choices.at(0)));
}

TEST_F(Tune, AdvisesNothingUnderThePolicyAndItsRemedyFits) {
  question.policy = {"owasp", {argon2id(46 * KiB, 1), argon2id(7 * KiB, 5)}};
  question.spaces.push_back({&find_scheme("lyra2")});
  question.budget.latency_seconds = 0.003;
  Answer answer = ask();
  EXPECT_TRUE(answer.choices.empty());
  EXPECT_EQ(answer.refusals.at(0).advice.remedy, "--latency 12ms");
  question.budget.latency_seconds = 0.012;
  answer = ask();
  EXPECT_EQ(answer.choices.size(), 2);
  const double weakest = attacker.ceiling(*argon2id(46 * KiB, 1)).hashes_per_second;
  for (const AdvisedSet& entry : answer.choices) EXPECT_LE(ceiling_of(entry), weakest);
  for (const AdvisedSet& entry : answer.runners_up) EXPECT_LE(ceiling_of(entry), weakest);

  question.budget.memory_bytes = 4 * MiB;
  EXPECT_EQ(refusal().advice.remedy, "--memory 7MiB");
  question.spaces[0].pinned = {{"mcost", "4096"}, {"tcost", "1"}};
  EXPECT_EQ(refusal().advice.limit, "policy");
}

TEST_F(Tune, NeverAdvisesWhatIsWeakerThanASettingThatFitsToday) {
  question.budget.memory_bytes = 0;
  std::mt19937_64 random(test_host.seed);
  int kept = 0;
  for (int trial = 0; trial < 12; ++trial) {
    const std::uint64_t t = 1 + random() % 12;
    const auto kibibytes =
        static_cast<std::uint64_t>((0.07 + 0.0025 * trial) / steady(*argon2id(KiB, t)) * KiB);
    const ParamsPtr today = argon2id(kibibytes, t);
    question.current = {&today->scheme(), today->settings()};
    const Answer answer = ask();
    const AdvisedSet& choice = answer.choices.at(0);
    EXPECT_GE(choice.defender.params->memory_bytes(), today->memory_bytes()) << today->describe();
    EXPECT_LE(ceiling_of(choice), attacker.ceiling(*today).hashes_per_second) << today->describe();
    EXPECT_EQ(answer.missing, 0);
    if (!answer.keeps(choice)) continue;
    ++kept;
    EXPECT_THAT(report::verdict(answer).text, StartsWith("keep"));
  }
  EXPECT_THAT(kept, AllOf(Ge(4), Le(11)));
}

TEST_F(Tune, LeadsWithTheFastestLibraryAndComparesSchemesInOurOwnCode) {
  std::map<std::string, std::shared_ptr<ScriptedCpu>> libraries;
  for (const auto& [id, factor] :
       {std::pair("lib:argon2", 3.0), {"lib:sodium", 2.0}, {"lib:lyra2", 1.0}}) {
    libraries[id] = std::make_shared<ScriptedCpu>(now, id);
    libraries[id]->seconds = [slower = factor](const Params& params) {
      return slower * steady(params);
    };
  }
  question.spaces.push_back({&find_scheme("lyra2")});
  question.current = {&find_scheme("argon2id"), {{"mcost", "8192"}, {"tcost", "2"}}};
  const std::string ours = report::verdict(ask()).text;
  test_host.open_library = [&](const std::string& id) { return libraries.at(id); };
  test_host.leads_with_libraries = true;
  const Answer answer = ask();
  EXPECT_EQ(answer.choices.at(0).defender.device.id, "lib:sodium");
  EXPECT_EQ(answer.choices.at(1).defender.device.id, "lib:lyra2");
  EXPECT_EQ(answer.libraries.at(0).defender.device.id, "lib:argon2");
  EXPECT_THAT(report::explain_current(answer), AllOf(HasSubstr("libsodium"), HasSubstr("12.8 ms")));
  EXPECT_EQ(replaced(report::verdict(answer).text, " in our own code", ""), ours);

  // libsodium could not verify today's hashes.
  question.current = {&find_scheme("argon2id"), {{"mcost", "8192"}, {"threads", "4"}}};
  EXPECT_EQ(choose().defender.device.id, "lib:argon2");
}

TEST_F(Tune, EndsInTimeOrSaysFirstWhatItNeeds) {
  trusted->seconds = [](const Params& params) { return 2 * steady(params); };
  question.spaces.push_back({&find_scheme("lyra2")});
  int in_time = 0;
  for (const double latency : {0.1, 0.5, 2.0}) {
    for (const double logins : {10, 40, 60, 100, 300}) {
      question.budget = {.latency_seconds = latency, .memory_bytes = 512 * MiB};
      question.max_seconds = logins * latency;
      ask();
      EXPECT_LE(now, 1.25 * std::max(question.max_seconds, needed_seconds))
          << latency << " " << logins;
      in_time += needed_seconds == 0 ? 1 : 0;
    }
  }
  EXPECT_GE(in_time, 6);
}

TEST_F(Tune, APartOfAnAnswerIsKnownForOne) {
  ask();
  records.resize(2);
  EXPECT_GT(gather(records).missing, 0);
  EXPECT_THAT(report::verdict(gather(records)).text, HasSubstr("a part"));
}

TEST_F(Tune, KeepsToTheLeastMemory) {
  question.spaces = {{&find_scheme("lyra2")}, {&find_scheme("bcrypt")}};
  cpu->seconds = with_cliff(16 * MiB);
  question.budget.least_memory_bytes = 32 * MiB;
  const Answer answer = ask();
  EXPECT_EQ(answer.choices.size(), 1);
  for (const Record& record : records) {
    if (record.figures) {
      EXPECT_GE(record.params->memory_bytes(), 32 * MiB);
    }
  }
  EXPECT_EQ(answer.refusals.at(0).advice.limit, "min-memory");
  question.budget.latency_seconds = 0.001;
  EXPECT_THAT(refusal().advice.remedy, HasSubstr("a lower --min-memory"));
}

TEST_F(Tune, HalfACoreGetsHalfTheTime) {
  question.budget.core_quota = 0.5;
  const AdvisedSet choice = choose();
  const Load load = load_of(choice);
  EXPECT_DOUBLE_EQ(choice.advice.allowed_seconds, 0.085 / 2);
  EXPECT_EQ(load.hash_seconds, steady(*choice.defender.params));
  EXPECT_EQ(load.latency_seconds, 2 * load.hash_seconds);
  EXPECT_TRUE(load.simulated);

  fix_the_candidate();
  question.budget = {.latency_seconds = 0.4, .core_quota = 0.5};
  EXPECT_THAT(refusal().advice.remedy, StartsWith("--cores 1, or --latency"));
}

TEST_F(Tune, MarksANextBestUnderAPublishedMinimum) {
  question.owasp = {argon2id(64 * KiB, 100)};
  const Answer answer = ask();
  const std::string text = to_text(report::answer_blocks(answer, Rents()));
  for (const AdvisedSet& entry : answer.runners_up)
    EXPECT_THAT(text, HasSubstr("! argon2id " + advice::flags_of(*entry.defender.params) +
                                " is under OWASP's"));
  EXPECT_FALSE(answer.runners_up.empty());
  EXPECT_THAT(report::verdict(answer).text, testing::ContainsRegex("OWASP[^.]* not [^.]*Argon2id"));
}

TEST_F(Tune, EachLibraryGetsParametersThatFitInIt) {
  have_cores(4);
  const auto slow = std::make_shared<ScriptedCpu>(now, "lib:argon2");
  const auto fast = std::make_shared<ScriptedCpu>(now, "lib:sodium");
  slow->seconds = [](const Params& params) { return 3.6 * steady(params); };
  fast->seconds = steady;
  test_host.open_library = [&](const std::string& id) { return id == "lib:argon2" ? slow : fast; };
  Answer answer = ask();
  ASSERT_EQ(answer.libraries.size(), 2);
  EXPECT_EQ(answer.choices.at(0).defender.params->parallelism(), 2);
  EXPECT_THAT(slow->seconds(*answer.libraries[0].defender.params), AllOf(Ge(0.06), Le(0.1 / 1.1)));
  EXPECT_EQ(answer.libraries[1].defender.params->parallelism(), 1);
  const Params& theirs = *answer.libraries[0].defender.params;
  EXPECT_THAT(to_text(report::answer_blocks(answer, Rents())),
              HasSubstr(fmt::format("argon2id_hash_raw({}, {}, 2,",
                                    theirs.count("tcost").value_or(0), theirs.swept_cost())));

  have_cores(1);
  slow->seconds = [](const Params&) -> double { throw DeviceError("it is missing"); };
  answer = ask();
  EXPECT_EQ(answer.libraries.at(1).defender.params->describe(),
            answer.choices.at(0).defender.params->describe());
  const std::string text = to_text(report::answer_blocks(answer, Rents()));
  EXPECT_THAT(text, testing::ContainsRegex("libargon2[^.]* it is missing"));
  EXPECT_THAT(text, AllOf(HasSubstr("crypto_pwhash("), Not(HasSubstr("argon2id_hash_raw"))));
}

TEST_F(Tune, SetsTodaysParametersBesideTheAdviceEvenIfTheyDoNotFit) {
  for (const std::uint64_t kibibytes : {4 * KiB, 256 * KiB}) {
    const ParamsPtr today = argon2id(kibibytes, 2);
    question.current = {&today->scheme(), {{"mcost", std::to_string(kibibytes)}, {"tcost", "2"}}};
    const Answer answer = ask();
    const AdvisedSet& choice = answer.choices.at(0);
    const double dearer = attacker.ceiling(*today).hashes_per_second / ceiling_of(choice);
    const bool is_small = kibibytes == 4 * KiB;
    const std::string text = report::explain_current(answer);
    EXPECT_THAT(text, HasSubstr(is_small ? format_number(dearer) + " times dearer"
                                         : format_number(1 / dearer) + " times CHEAPER"));
    EXPECT_THAT(text, HasSubstr(format_number(steady(*choice.defender.params) / steady(*today)) +
                                " times the login"));
    EXPECT_EQ(text.find("misses the budget") == std::string::npos, is_small);
  }
}

TEST_F(Tune, AnswersTheReverseQuestion) {
  question.budget = {.attacker_below = 1000};
  cpu->seconds = with_cliff(40 * MiB);
  const AdvisedSet choice = choose();
  double cheapest = 1e9;
  for (std::uint64_t size = 8 * KiB; size <= 1024 * KiB; size += 4 * KiB) {
    std::uint64_t t = 1;
    while (attacker.ceiling(*argon2id(size, t)).hashes_per_second >= 1000) ++t;
    cheapest = std::min(cheapest, cpu->seconds(*argon2id(size, t)));
  }
  EXPECT_LT(ceiling_of(choice), 1000);
  EXPECT_LE(load_of(choice).hash_seconds, 1.07 * cheapest);

  question.budget.latency_seconds = cheapest / 2;
  EXPECT_EQ(refusal().advice.limit, "latency");
}

TEST_F(Tune, EndsWhereverItsProgressThrows) {
  struct Cancelled {};
  have_cores(2);
  test_host.open_library = [&](const std::string& id) {
    const auto library = std::make_shared<ScriptedCpu>(now, id);
    library->seconds = steady;
    return library;
  };
  test_host.leads_with_libraries = true;
  question.spaces[0].pinned = {{"mcost", "8192"}, {"tcost", "1"}};
  // At the first step of each kind. The next run gets past it, and the last has no new kind.
  std::set<std::string> kinds;
  test_host.environment.progress = [&](const std::string& step) {
    if (kinds.insert(split(step, ' ').front()).second) throw Cancelled();
  };
  std::size_t cancelled = 0;
  while (records.empty()) {
    try {
      ask();
    } catch (const Cancelled&) {
      ++cancelled;
    }
  }
  EXPECT_EQ(cancelled, kinds.size());
  EXPECT_GE(cancelled, 4);
}

TEST_F(Tune, GivesNoAdviceFromWrongHashes) {
  cpu->is_wrong = true;
  EXPECT_TRUE(ask().choices.empty());
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0].status, Status::mismatch);
}

TEST_F(Tune, MeasuresAGpuThatIsPresent) {
  double gpu_clock = 0;
  const auto gpu = std::make_shared<FakeDevice>(gpu_clock);
  gpu->description = attacker.info();
  gpu->description.id = "cuda:0";
  gpu->description.api = "cuda";
  gpu->on_launch = [&](const Request&) { now += 0.03125; };
  const auto checker = std::make_shared<FakeDevice>(gpu_clock);
  attacker = Attacker(gpu, checker, {}, nullptr);
  const Answer answer = ask();
  EXPECT_EQ(answer.attacker.id, "cuda:0");
  EXPECT_GE(answer.choices.at(0).measured_rate, 64 / 0.03125);
  EXPECT_FALSE(answer.runners_up.at(0).measured_rate);
  EXPECT_GT(ceiling_of(answer.runners_up.at(0)), 0);
}

TEST_F(Tune, TheRecordsAloneGiveTheSameTextAndTheLastAnswerCounts) {
  Results results;
  std::string text;
  for (const double rate : {0.0, 20.0}) {
    question.budget.logins_per_second = rate;
    text = to_text(report::answer_blocks(ask(), Rents()));
    for (const Record& record : records) parse_result_line(to_json(record), results);
    EXPECT_EQ(to_text(report::answer_blocks(gather(results.records), Rents())), text);
  }
}

}  // namespace
}  // namespace gpubench::advice
