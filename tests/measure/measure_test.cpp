#include <gmock/gmock.h>

#include <set>

#include "measure/batch_timer.hpp"
#include "measure/measure.hpp"
#include "tests/measure/scripted.hpp"

namespace gpubench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Sampling, SummaryKeepsAndCountsOutliers) {
  const Samples series = summarise({99, 100, 101, 100, 10}, "why");
  EXPECT_EQ(series.median, 100);
  EXPECT_NEAR(series.spread.value(), 0.0148, 1e-4);
  EXPECT_EQ(series.outliers, 1U);
  EXPECT_EQ(series.samples.size(), 5U);
  EXPECT_EQ(summarise({1, 3}, "").median, 2);
  EXPECT_FALSE(summarise({5}, "").spread);
}

TEST(Sampling, StopsWhenSteadyOrOutOfTimeOrSamples) {
  const StoppingRule rule;
  const std::vector<double> steady{100, 100.1, 99.9, 100, 100.2};
  const std::vector<double> noisy{100, 130, 80, 120, 70};
  EXPECT_EQ(rule.verdict(steady, 1, 9), "converged");
  EXPECT_FALSE(rule.verdict(std::span(steady).first(4), 1, 9));
  EXPECT_FALSE(rule.verdict(steady, 0.001, 9));
  EXPECT_FALSE(rule.verdict(noisy, 1, 0.21));
  EXPECT_EQ(rule.verdict(noisy, 1, 0.19), "max-time");
  EXPECT_EQ(StoppingRule{.most_samples = 5}.verdict(noisy, 1, 9), "max-samples");
  EXPECT_FALSE(rule.verdict({}, 5, -1));
}

class Timer : public Scripted {
 protected:
  BatchTimer timer_for(std::uint64_t batch, std::uint64_t answers) {
    hasher = device.prepare(params, {.tuning = {.batch = batch}});
    std::vector<TrustedHash> pool = checker.answers(params, 1, 0, answers);
    pool.resize(answers);
    return {*hasher, pool, 1};
  }

  std::unique_ptr<Hasher> hasher;
};

TEST_F(Timer, GivesEverySlotItsOwnInput) {
  const TimedBatch batch = timer_for(257, 16).time(257);
  EXPECT_EQ(batch.verified, 16U);
  EXPECT_EQ(batch.rate(), 257 * 32);
  std::set<Bytes> passwords;
  for (const Input& input : device.last_inputs) passwords.insert(input.password);
  EXPECT_EQ(passwords.size(), 257U);
  EXPECT_EQ(timer_for(3, 16).time(3).verified, 3U);
}

TEST_F(Timer, CatchesOneBitInTheFirstLastOrABoundarySlotAtOnce) {
  device.boundaries = {499, 500};
  for (const std::size_t slot : {0U, 499U, 500U, 999U}) {
    device.tamper = [slot](Bytes& outputs) { outputs[32 * slot + 31] ^= 1U; };
    EXPECT_THROW(timer_for(1000, 5).time(1000), Mismatch) << slot;
  }
}

TEST_F(Timer, ReachesAnyOtherSlotInTime) {
  device.tamper = [](Bytes& outputs) { outputs[32 * 17] ^= 1U; };
  BatchTimer timer = timer_for(33, 3);
  const auto time_many = [&] {
    for (int i = 0; i < 500; ++i) timer.time(33);
  };
  EXPECT_THROW(time_many(), Mismatch);
}

TEST_F(Timer, CatchesAnUnwrittenSlotThatHasNoAnswer) {
  device.tamper = [](Bytes& outputs) { std::fill_n(&outputs[32 * 40], 32, poison_byte); };
  EXPECT_THROW(timer_for(100, 2).time(100), Mismatch);
}

TEST_F(Timer, LetsShortHashesEqualThePoisonByChanceOnly) {
  params = lyra2({{"outlen", "1"}});
  EXPECT_NO_THROW(timer_for(8000, 2).time(8000));
  device.tamper = [](Bytes& outputs) { std::fill_n(&outputs[1], 1000, poison_byte); };
  EXPECT_THROW(timer_for(8000, 2).time(8000), Mismatch);
}

TEST_F(Timer, CatchesStaleAndShortOutputs) {
  Bytes first;
  device.tamper = [&](Bytes& outputs) { outputs = first = first.empty() ? outputs : first; };
  BatchTimer timer = timer_for(1, 2);
  timer.time(1);
  EXPECT_THROW(timer.time(1), Mismatch);
  device.tamper = [](Bytes& outputs) { outputs.pop_back(); };
  EXPECT_THROW(timer.time(1), Mismatch);
}

TEST_F(Timer, RefusesATimeOfZero) {
  device.seconds = [](const Request&) { return 0.0; };
  EXPECT_THROW(timer_for(4, 2).time(4), DeviceError);
}

using Answers = Scripted;

TEST_F(Answers, AreMadeOnceAndAreFewWhenSlow) {
  EXPECT_EQ(checker.answers(params, 1, 1).size(), Checker::most_answers);
  checker.answers(lyra2(), 1, 1);
  EXPECT_EQ(trusted->requests.size(), 1U);

  trusted->seconds = [](const Request&) { return 5.0; };
  const ParamsPtr slow = lyra2({{"tcost", "9"}});
  EXPECT_EQ(checker.answers(slow, 1, 1).size(), 2U);
  EXPECT_EQ(checker.answers(slow, 1, 1, 7).size(), 7U);
}

using Attacker = Scripted;

TEST_F(Attacker, IsMeasuredAfreshAndOnlyThatPointOfTheCurveIsExact) {
  device.estimate_bias = 0.5;
  device.compile_seconds = 0.125;
  const Record record = attack();
  const Figures figures = record.figures.value();
  EXPECT_EQ(figures.rate.median, 64 * 32);
  EXPECT_EQ(figures.rate.stopped, "converged");
  EXPECT_EQ(device.runs, 6);  // one to warm up
  EXPECT_EQ(figures.hashes_timed, 5 * 64U);
  EXPECT_EQ(figures.verified, 5 * 16U);
  EXPECT_EQ(record.times.compile, 0.125 * real(device.requests.size()));
  EXPECT_THAT(record.warnings, IsEmpty());
  ASSERT_GT(figures.curve.size(), 2U);
  for (const CurvePoint& point : figures.curve) {
    EXPECT_EQ(point.estimated, point.batch != 64);
    EXPECT_EQ(point.memory_bytes, point.batch * params->memory_bytes());
  }
}

TEST_F(Attacker, LosesEveryFigureToALateMismatch) {
  device.tamper = [this](Bytes& outputs) { outputs[0] ^= device.runs == 4 ? 1 : 0; };
  const Record record = attack();
  EXPECT_EQ(record.status, Status::mismatch);
  EXPECT_TRUE(record.failed());
  EXPECT_FALSE(record.figures);
  EXPECT_THAT(record.reason, HasSubstr("slot 0 of 64"));
}

TEST_F(Attacker, ReportsAFaultOrALackOfMemoryAsItsStatus) {
  device.on_launch = [](const Request&) { throw DeviceError("fell off the bus"); };
  EXPECT_EQ(attack().reason, "kernel plain: fell off the bus");
  device.free_bytes = 1000;
  const Record record = attack();
  EXPECT_EQ(record.status, Status::infeasible);
  EXPECT_FALSE(record.failed());
  EXPECT_EQ(record.bytes_needed, params->memory_bytes());
  EXPECT_EQ(record.bytes_free, 1000U);
  EXPECT_THAT(trusted->requests, IsEmpty());
}

TEST_F(Attacker, GetsAnswersEnoughForEveryBoundary) {
  trusted->seconds = [](const Request&) { return 1.0; };
  device.boundaries = {15, 16, 31, 32, 47, 48};
  const Figures figures = attack().figures.value();
  EXPECT_GE(figures.verified, 9 * figures.rate.samples.size());
}

TEST_F(Attacker, StopsWithinMaxTimeOrFlagsItsOneBatch) {
  device.seconds = [this](const Request&) { return 0.2 + 0.1 * (device.runs % 3); };
  const Record noisy = attack();
  EXPECT_EQ(noisy.figures.value().rate.stopped, "max-time");
  EXPECT_LE(noisy.times.total, 10);

  device.runs = 0;
  device.seconds = [](const Request&) { return 60.0; };
  const Record slow = attack();
  EXPECT_EQ(device.runs, 1);
  EXPECT_THAT(flags_of(slow), ElementsAre("overrun", "no-warm-up"));
}

TEST_F(Attacker, NeedsLeaveToRunForHours) {
  device.seconds = [](const Request&) { return 7200.0; };
  EXPECT_THAT(attack().reason, HasSubstr("--max-time 3h"));
  EXPECT_EQ(device.runs, 0);
  options.max_seconds = 3 * 3600;
  EXPECT_EQ(attack().status, Status::ok);

  params = lyra2({{"tcost", "4000000000"}});
  EXPECT_THAT(defend().reason, HasSubstr("--max-time"));
  device.free_bytes = 1000;
  EXPECT_EQ(defend().bytes_free, 1000U);
}

TEST_F(Attacker, FlagsOutliersSlowingAndABusyHost) {
  device.seconds = [this](const Request&) { return device.runs == 3 ? 0.5 : 0.05; };
  EXPECT_THAT(flags_of(attack()), ElementsAre("outliers"));
  device.seconds = [this](const Request&) { return 0.05 + 0.01 * device.runs; };
  EXPECT_THAT(flags_of(attack()), Contains("throttling"));
  device.seconds = [](const Request&) { return 0.05; };
  environment.others_cpu = clock;
  EXPECT_THAT(flags_of(attack()), ElementsAre("busy-host"));
}

TEST_F(Attacker, IsHeldAgainstItsCeiling) {
  device.description.memory_bytes = 80 * GiB;
  device.free_bytes = 64 * params->memory_bytes();
  device.description.compute_units = 132;
  device.description.name = "NVIDIA H100 80GB HBM3";
  const Record slow = attack();
  EXPECT_THAT(flags_of(slow), ElementsAre("far-below-ceiling"));
  const double ceiling = slow.figures.value().ceiling.value().hashes_per_second;
  device.seconds = [&](const Request&) { return 64 / (0.21 * ceiling); };
  EXPECT_THAT(flags_of(attack()), IsEmpty());
  device.seconds = [&](const Request&) { return 64 / (1.01 * ceiling); };
  EXPECT_THAT(flags_of(attack()), ElementsAre("above-ceiling"));
}

TEST_F(Attacker, IsProbedOnceASweepAndSurvivesAFailedProbe) {
  int calls = 0;
  device.probes = [&] { return Probes{.copy_bytes_per_second = 1e9 * ++calls}; };
  Measurer measurer(options, environment);
  measurer.attacker(device, params, checker);
  const Figures figures = measurer.attacker(device, params, checker).figures.value();
  EXPECT_EQ(figures.probes.value().copy_bytes_per_second, 1e9);

  device.probes = []() -> Probes { throw DeviceError("no"); };
  const Record record = attack();
  EXPECT_EQ(record.status, Status::ok);
  EXPECT_THAT(record.notes, ElementsAre("the probes failed: no"));
}

TEST_F(Attacker, HasItsPowerRead) {
  FakeMeter meter;
  EXPECT_FALSE(attack(&meter).figures.value().power);
  meter.reading = {.watts = 500, .core_megahertz = 1700, .throttling = {"power cap"}};
  const Record record = attack(&meter);
  const Power power = record.figures.value().power.value();
  EXPECT_NEAR(power.watts, 500, 1e-9);
  EXPECT_NEAR(power.core_megahertz, 1700, 1e-9);
  EXPECT_GE(power.readings, 5U);
  EXPECT_THAT(power.throttling, ElementsAre("power cap"));
  EXPECT_THAT(flags_of(record), ElementsAre("throttling"));
}

TEST_F(Attacker, WorksLongEnoughForAPowerSensorOrSaysSo) {
  FakeMeter meter;
  meter.reading = {.watts = 500};
  device.seconds = [](const Request&) { return 0.004; };
  const Record record = attack(&meter);
  EXPECT_GE(record.figures.value().power.value().busy_seconds, 1.99);
  EXPECT_GE(0.004 * device.runs - record.times.timed, 0.99);  // the warm-up
  EXPECT_THAT(flags_of(record), IsEmpty());

  options.max_seconds = 1;
  EXPECT_THAT(flags_of(attack(&meter)), ElementsAre("rough-power"));
  options.max_seconds = 10;
  device.tamper = [this](Bytes&) { now += 0.001; };
  EXPECT_THAT(attack(&meter).warnings.at(0).message, HasSubstr("idle between batches for 20%"));
}

TEST_F(Attacker, NamesTheKernelOrProbeThatFaultedAfterTuning) {
  device.tamper = [](Bytes&) { throw DeviceError("bad address"); };
  EXPECT_EQ(attack().reason, "kernel plain, batch 64: bad address");
  device.probes = [this]() -> Probes {
    device.on_prepare = [](const Request&) { throw DeviceError("lost"); };
    throw DeviceError("bad address");
  };
  EXPECT_EQ(attack().reason, "the probes failed: bad address; then lost");
}

class Defender : public Scripted {
 protected:
  Defender() {
    become_cpu();
    device.seconds = [](const Request& request) {
      const double alone = request.workload == Workload::cold_login ? 0.125 : 0.0625;
      return request.tuning.batch > 1 ? 2 * alone : alone;
    };
  }
};

TEST_F(Defender, HasColdAndWarmLatencyAndRate) {
  const Record record = defend();
  const Figures figures = record.figures.value();
  EXPECT_EQ(figures.latency.value().median, 0.125);
  EXPECT_EQ(figures.warm_latency.value().median, 0.0625);
  EXPECT_EQ(figures.rate.median, 16);
  EXPECT_EQ(figures.warm_rate.value().median, 32);
  EXPECT_EQ(figures.tuning.batch, 4U);
  EXPECT_EQ(record.cores, 4U);
  EXPECT_FALSE(figures.ceiling);
  EXPECT_EQ(device.most_alive, 1);
}

TEST_F(Defender, WithOneLoginAtATimeTakesItsRateFromItsLatency) {
  params = lyra2({{"threads", "4"}});
  EXPECT_EQ(defend().figures.value().rate.median, 8);
  EXPECT_EQ(device.requests.size(), 2U);
}

TEST_F(Defender, HashesForAtLeastTwentyMillisecondsASample) {
  device.seconds = [](const Request&) { return 1e-4; };
  EXPECT_NEAR(defend().figures.value().rate.median, 4e4, 1e-6);
  EXPECT_GE(device.last_inputs.size(), 800U);
  EXPECT_EQ(device.last_inputs.size() % 4, 0U);
}

TEST_F(Defender, SaysWhenMemoryLeavesCoresIdle) {
  device.free_bytes = 3 * params->memory_bytes();
  EXPECT_THAT(defend().notes, ElementsAre(HasSubstr("3 logins ran at once")));
}

TEST_F(Defender, InALibraryHasOnlyColdFiguresAndAHintOnMismatch) {
  device.description.api = "phs";
  const Figures figures = defend().figures.value();
  EXPECT_EQ(figures.rate.median, 16);
  EXPECT_FALSE(figures.warm_rate || figures.warm_latency);
  device.tamper = [](Bytes& outputs) { outputs[0] ^= 1U; };
  EXPECT_THAT(defend().reason, HasSubstr("compiled with"));
}

}  // namespace
}  // namespace gpubench
