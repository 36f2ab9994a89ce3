// Each study is given made-up machines on which its claims are true, and others on which they are
// not.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "commands/study/linearity.hpp"
#include "commands/study/study.hpp"

namespace gpubench::study {
namespace {

using testing::HasSubstr;
using enum Verdict;

// The seconds that one hash takes.
using Speed = std::function<double(const Record&)>;

struct World {
  std::string study;
  Resources resources{.cores = 4, .instruction_sets = {"cpu:sse2", "cpu:avx2"}};
  Speed seconds;
  Speed peak_bytes = [](const Record& record) { return real(record.params->memory_bytes()); };
  std::vector<Record> records{};

  void measure(const Stage& stage, const ParamsPtr& params, const std::string& id, Role role) {
    const std::string api = id.substr(0, id.find(':'));
    const bool is_gpu = api == "cuda" || api == "model";
    Record record{.params = params,
                  .device = {.id = id,
                             .name = id,
                             .kind = is_gpu ? DeviceKind::gpu : DeviceKind::cpu,
                             .api = api},
                  .role = role,
                  .source = api == "model" ? Source::modelled : Source::measured,
                  .cores = stage.options.cores != 0 ? stage.options.cores : resources.cores,
                  .options = stage.options,
                  .provenance = {.host = {.cpu = "made up", .cores = resources.cores}}};
    const double time = seconds(record);
    record.figures = {.rate = summarise({1 / time, 1 / time}, ""),
                      .latency = summarise({time, time}, ""),
                      .tuning = {.batch = 1000},
                      .peak_memory_bytes = static_cast<std::uint64_t>(peak_bytes(record))};
    if (stage.times_memmove) record.figures->probes = Probes{.copy_bytes_per_second = 17.0 * GiB};
    records.push_back(record);
  }

  // Returns whether any record was new.
  bool measure(const std::vector<Stage>& stages) {
    const std::size_t before = records.size();
    for (const Stage& stage : stages) {
      // A tenth of that grid shows as much.
      for (std::size_t at = 0; at < stage.points.size();
           at += stage.points.size() > 100 ? 10U : 1U) {
        for (const auto& id : stage.defenders) measure(stage, stage.points[at], id, Role::defender);
        for (const auto& id : stage.attackers) measure(stage, stage.points[at], id, Role::attacker);
      }
    }
    return records.size() > before;
  }

  std::vector<Claim> claims() {
    const Study& own = find_study(study);
    records.clear();
    measure(own.stages(resources));
    for (int round = 0; own.next_stages != nullptr && round < 10; ++round) {
      measure(own.next_stages(resources, Evidence(records)));
    }
    return own.judge(Evidence(records)).claims;
  }
};

Claim about(const std::vector<Claim>& claims, const std::string& words) {
  const auto found = std::ranges::find_if(
      claims, [&](const Claim& claim) { return claim.text.find(words) != std::string::npos; });
  if (found == claims.end()) throw std::logic_error("no claim says: " + words);
  return *found;
}

double steps(const Record& record) { return record.params->cost().steps; }

TEST(Studies, WithNoRecordsNothingIsTested) {
  for (const Study& study : studies()) {
    const std::vector<Claim> claims = study.judge(Evidence({})).claims;
    EXPECT_FALSE(claims.empty()) << study.name;
    for (const Claim& claim : claims) {
      EXPECT_EQ(claim.verdict, untested) << claim.text;
      EXPECT_FALSE(claim.why.empty()) << claim.text;
    }
  }
}

TEST(Verdicts, NoiseAtTheEdgeDecidesNothing) {
  const auto verdict = [](Estimate estimate) {
    return decide({"", ""}, estimate, {1, 2}, "", "").verdict;
  };
  EXPECT_EQ(verdict({1.5, 0.05}), holds);
  EXPECT_EQ(verdict({0.8, 0.05}), does_not_hold);
  EXPECT_EQ(verdict({2.5, 0.05}), does_not_hold);
  EXPECT_EQ(verdict({1.05, 0.05}), untested);
  EXPECT_EQ(verdict({2.1, 0.05}), untested);
}

TEST(Verdicts, OnlyALineIsLinear) {
  const auto verdict = [](double power, double error) {
    std::vector<Reading> readings;
    for (int x = 10; x <= 200; x += 10)
      readings.push_back({1.0 * x, {5 + std::pow(x, power), error}});
    return judge_linear({"", ""}, {{"curve", readings}}, "").verdict;
  };
  EXPECT_EQ(verdict(1, 0), holds);
  for (const double power : {2.0, 0.25, 0.0, -1.0})
    EXPECT_EQ(verdict(power, 0), does_not_hold) << power;
  EXPECT_EQ(verdict(2, 0.3), untested);
}

TEST(Verdicts, ACurveLostInNoiseLeavesTheVerdictToTheOthersIfTheyAreHalf) {
  const std::vector<Reading> steps{{1, {7, 0.1}}, {2, {7, 0.1}}, {3, {9, 0.1}}, {4, {9, 0.1}}};
  const std::vector<Reading> line{{1, {10}}, {2, {20}}, {3, {30}}, {4, {40}}};
  const std::vector<Reading> bend{{1, {10}}, {2, {10}}, {3, {10}}, {4, {40}}};
  const Claim claim = judge_linear({"", ""}, {{"steps", steps}, {"line", line}}, "");
  EXPECT_EQ(claim.verdict, holds);
  EXPECT_THAT(claim.ours, testing::AllOf(HasSubstr("1 of 2"), HasSubstr("0.800")));
  const auto beside_two_lost = [&](const std::vector<Reading>& curve) {
    return judge_linear({"", ""}, {{"a", steps}, {"b", steps}, {"c", curve}}, "").verdict;
  };
  EXPECT_EQ(beside_two_lost(line), untested);
  EXPECT_EQ(beside_two_lost(bend), does_not_hold);
}

TEST(Verdicts, PrintedHashesMustAllBeEqual) {
  const std::vector<KnownAnswer> printed = printed_hashes(find_study("lyra2-java"));
  ASSERT_EQ(printed.size(), 18U);
  std::vector<KnownAnswer> computed = printed;
  EXPECT_EQ(judge_hashes({"", ""}, printed, computed).verdict, holds);
  computed.pop_back();
  EXPECT_EQ(judge_hashes({"", ""}, printed, computed).verdict, untested);
  computed.front().hash.front() ^= 1U;
  EXPECT_EQ(judge_hashes({"", ""}, printed, computed).verdict, does_not_hold);
}

TEST(Evidence, KeepsTheLatestFiguresOfOneProcessor) {
  World world{.study = "", .seconds = [](const Record&) { return 1; }};
  const ParamsPtr params = point("lyra2", {{"mcost", 8}});
  world.measure({{"", {params, params, params, params}, {"cpu"}}});
  world.records[2].provenance.host.cpu = "another";
  world.records[3].fail(Status::error, "");
  const Evidence evidence(world.records);
  EXPECT_EQ(evidence.login("cpu", params), &world.records[1]);
  EXPECT_EQ(evidence.left_out(), 1U);
}

TEST(Lyra2Java, FollowsTheData) {
  World world{.study = "lyra2-java",
              .seconds = [](const Record& r) { return 0.01 + steps(r) * 3e-8; }};
  std::vector<Claim> claims = world.claims();
  for (const char* words :
       {"Time is linear in R", "Time is linear in T", "Memory is linear", "flat in T", "grid"}) {
    EXPECT_EQ(about(claims, words).verdict, holds) << words;
  }
  EXPECT_EQ(about(claims, "slower than C").verdict, untested);
  EXPECT_EQ(about(claims, "flat in T (the Java port)").verdict, untested);

  world.resources.programs = {"cmd:java -jar lyra2.jar"};
  const auto is_port = [](const Record& r) { return r.device.id != own_command; };
  world.seconds = [&](const Record& r) { return is_port(r) ? 1e9 + std::pow(steps(r), 2) : 1; };
  world.peak_bytes = [&](const Record& r) { return is_port(r) ? steps(r) : 1e7; };
  claims = world.claims();
  EXPECT_EQ(about(claims, "slower than C").verdict, holds);
  for (const char* words :
       {"larger than C", "Time is linear in R (the Java", "flat in T (the Java"}) {
    EXPECT_EQ(about(claims, words).verdict, does_not_hold) << words;
  }
}

TEST(Lyra2Avx2, FollowsTheData) {
  double share = 0.7;
  World world{.study = "lyra2-avx2", .seconds = [&](const Record& r) {
                return steps(r) * (r.device.id == "cpu:avx2" ? share : 1);
              }};
  EXPECT_EQ(about(world.claims(), "30% less").verdict, untested);
  EXPECT_EQ(about(world.claims(), "grows as").verdict, holds);

  world.resources.programs = {"phs:sse.so"};
  for (const std::string form : {"rot128", "v3 sponge=blamka"}) {
    world.resources.computes = [&](const std::string&, const ParamsPtr& params) {
      return params->describe().find(form) != std::string::npos;
    };
    share = 0.7;
    EXPECT_EQ(about(world.claims(), "30% less").verdict, holds);
    EXPECT_THAT(about(world.claims(), "30% less").ours, HasSubstr("30%, 30%, 30% less"));
    share = 0.95;
    EXPECT_EQ(about(world.claims(), "30% less").verdict, does_not_hold);
    EXPECT_EQ(about(world.claims(), "SSE2 by the same hand").verdict, does_not_hold);
  }
}

TEST(Lyra2Avx2, TakesItsErrorFromTheRoundsAndNotFromTheSizes) {
  Speed share = [](const Record& r) { return number(r, "mcost") == 16 ? 0.95 : 0.65; };
  World world{.study = "lyra2-avx2", .seconds = [&](const Record& r) {
                // The machine halves its speed in every other round.
                return steps(r) * real(1 + r.options.seed % 2) *
                       (r.device.id == "cpu:avx2" ? share(r) : 1);
              }};
  world.resources.programs = {"phs:sse.so"};
  world.resources.computes = [](const std::string&, const ParamsPtr&) { return true; };
  EXPECT_EQ(about(world.claims(), "30% less").verdict, holds);
  world.resources.quick = true;
  EXPECT_EQ(about(world.claims(), "30% less").verdict, untested);

  world.resources.quick = false;
  share = [](const Record& r) { return r.options.seed == 1 ? 3 : 0.7; };
  EXPECT_THAT(about(world.claims(), "30% less").ours, HasSubstr("30%, 30%, 30% less"));
  share = [](const Record& r) { return 0.5 + 0.05 * real(r.options.seed); };
  EXPECT_THAT(about(world.claims(), "30% less").why, HasSubstr("too great to tell"));
}

TEST(Verdicts, ABusyHostDecidesNothing) {
  for (const char* name : {"lyra2-avx2", "argon2-netbsd", "tigerphs", "parity"}) {
    World world{.study = name, .seconds = [](const Record& r) { return 1e-8 * steps(r); }};
    world.resources.attackers = {"cuda:0"};
    EXPECT_THAT(world.claims(),
                testing::Contains(testing::Field(&Claim::verdict, testing::Ne(untested))));
    for (Record& record : world.records) record.warnings = {{"busy-host", ""}};
    for (const Claim& claim : find_study(name).judge(Evidence(world.records)).claims) {
      EXPECT_EQ(claim.verdict, untested) << claim.text;
    }
  }
}

TEST(Lyra2Gpu2015, OnlyAMeasuredGpuDecides) {
  World world{.study = "lyra2-gpu-2015", .seconds = [](const Record& r) {
                return r.role == Role::defender ? 1 : r.options.kernel.empty() ? 0.1 : 2;
              }};
  world.resources.models = {"model:h100"};
  world.resources.attackers = {"opencl:0"};
  for (const Claim& claim : world.claims()) EXPECT_EQ(claim.verdict, untested) << claim.text;

  world.resources.attackers = {"cuda:0"};
  const std::vector<Claim> claims = world.claims();
  EXPECT_EQ(about(claims, "best batch").verdict, holds);
  EXPECT_EQ(about(claims, "no faster than the CPU").verdict, holds);
  EXPECT_EQ(about(claims, "as fast as the tuned").verdict, does_not_hold);
  EXPECT_EQ(about(claims, "as fast as the tuned").ours, "20× to 20×");
}

TEST(Argon2Netbsd, TheSearchFindsWhatFitsEachMachine) {
  double seconds_per_gib = 0;
  World world{.study = "argon2-netbsd", .seconds = [&](const Record& r) {
                return seconds_per_gib * real(r.params->memory_bytes()) / GiB /
                       std::sqrt(real(r.cores));
              }};
  seconds_per_gib = 1.8;
  for (const Claim& claim : world.claims()) {
    if (claim.published != "2 hashes") {
      EXPECT_EQ(claim.verdict, holds) << claim.text;
    }
  }
  seconds_per_gib = 0.4;
  EXPECT_THAT(about(world.claims(), "arrives at").ours, HasSubstr("m = 2^22, t = 1, p = 4"));
  EXPECT_EQ(about(world.claims(), "takes 0.5 to 1 s").verdict, does_not_hold);
  seconds_per_gib = 12;
  EXPECT_THAT(about(world.claims(), "arrives at").ours, HasSubstr("m = 2^17"));
  EXPECT_EQ(about(world.claims(), "fits within").verdict, does_not_hold);
  world.resources.cores = 2;
  EXPECT_EQ(about(world.claims(), "level off").verdict, untested);
}

TEST(TigerPhs, ThePapersOwnTimesBearItOut) {
  double scrypt_seconds = 0.85;
  World world{.study = "tigerphs", .seconds = [&](const Record& r) {
                if (r.params->scheme().name == "scrypt") return scrypt_seconds;
                const std::uint64_t multiplies = number(r, "multiplies");
                // A multiplication takes a nanosecond.
                if (number(r, "tcost") != 0)
                  return 1e-9 * steps(r) * std::max(0.72, real(multiplies));
                return r.cores == 2 ? 0.33 : multiplies == 3 ? 0.45 : 0.52;
              }};
  const std::vector<Claim> claims = world.claims();
  for (const Claim& claim : claims) {
    const bool needs_more =
        claim.published == "4 MiB" || claim.why.find("dieharder") != std::string::npos;
    EXPECT_EQ(claim.verdict, needs_more ? untested : holds) << claim.text;
  }
  EXPECT_EQ(about(claims, "(TigerPHS, 4 multiplies)").ours, "52%");
  EXPECT_EQ(about(claims, "memmove").ours, "0.52×");
  scrypt_seconds = 0.2;
  EXPECT_EQ(about(world.claims(), "peak cost").verdict, does_not_hold);
}

TEST(Parity, ACeilingCanShowItButCannotRuleItOut) {
  // The card's rate falls with the square of the memory, and for scrypt meets the CPU's at 4 MiB.
  World world{.study = "parity", .seconds = [](const Record& r) {
                const double size = real(r.params->memory_bytes()) / (4 * MiB);
                if (r.role == Role::defender) return size;
                return size * size * (r.params->scheme().name == "scrypt" ? 1 : 1e-3);
              }};
  world.resources.models = {"model:h100"};
  world.resources.attackers = {"cuda:0"};
  const std::vector<Claim> claims = world.claims();
  EXPECT_EQ(about(claims, "scrypt, enough memory makes cuda").ours, "at 4 MiB");
  EXPECT_EQ(about(claims, "scrypt, enough memory makes model").ours, "at 4 MiB or less");
  EXPECT_EQ(about(claims, "scrypt, enough memory makes model").verdict, holds);
  EXPECT_EQ(about(claims, "lyra2, enough memory makes cuda").verdict, does_not_hold);
  EXPECT_EQ(about(claims, "lyra2, enough memory makes model").verdict, untested);
  EXPECT_THAT(about(claims, "lyra2, enough memory makes model").ours, HasSubstr("at most 3.91×"));
}

}  // namespace
}  // namespace gpubench::study
