#include "tests/bench/race.hpp"

#include <algorithm>

#include "core/clock.hpp"
#include "measure/batch_timer.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/samples.hpp"

namespace gpubench::bench {
namespace {

constexpr std::uint64_t seed = 1;
constexpr int least_rounds = 5;

double median(const std::vector<double>& values) { return summarise(values, "").median; }

}  // namespace

double Lap::median_nanoseconds() const { return 1e9 * median(step_seconds); }

std::vector<Lap> race(const std::vector<TimedCode>& codes, double seconds) {
  std::vector<std::unique_ptr<Hasher>> hashers;
  std::vector<BatchTimer> timers;
  std::vector<Lap> laps;
  for (const TimedCode& code : codes) {
    hashers.push_back(code.device->prepare(code.params, code.request));
    Checker checker(Machine::checker_for(code.device->info(), code.params->scheme()));
    timers.emplace_back(*hashers.back(), checker.answers(code.params, seed, 0), seed);
    laps.push_back({hashers.back()->setup().tuning, {}});
    timers.back().time(laps.back().tuning.batch);
  }
  const double deadline = wall_clock() + seconds;
  for (int round = 0; round < least_rounds || wall_clock() < deadline; ++round) {
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const double rate = timers[i].time(laps[i].tuning.batch).rate();
      laps[i].step_seconds.push_back(1 / (rate * codes[i].params->cost().steps));
    }
  }
  return laps;
}

double speed_ratio(const Lap& ours, const Lap& theirs) {
  std::vector<double> ratios(ours.step_seconds.size());
  std::ranges::transform(theirs.step_seconds, ours.step_seconds, ratios.begin(), std::divides{});
  return median(ratios);
}

const Lap& fastest(std::span<const Lap> laps) {
  return *std::ranges::min_element(laps, {}, &Lap::median_nanoseconds);
}

TimedCode best_attacker(const TimedCode& rival, const DevicePtr& cpu, std::uint64_t cores,
                        double seconds) {
  std::vector<TimedCode> codes{rival};
  for (const Tuning& tuning : cpu->candidates(*rival.params)) {
    codes.push_back({cpu, rival.params, {.tuning = tuning, .cores = cores}});
  }
  const std::vector<Lap> laps = race(codes, seconds / 2);
  return {
      cpu, rival.params, {.tuning = fastest(std::span(laps).subspan(1)).tuning, .cores = cores}};
}

}  // namespace gpubench::bench
