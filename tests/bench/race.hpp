#pragma once

#include <vector>

#include "core/device.hpp"

namespace gpubench::bench {

struct TimedCode {
  DevicePtr device;
  ParamsPtr params;
  Request request;
};

struct Lap {
  Tuning tuning;
  std::vector<double> step_seconds;  // for each round: wall time over all the steps computed

  [[nodiscard]] double median_nanoseconds() const;
};

// Times the codes in turn, round after round, so that a machine's drift touches all alike.
// Every timed batch is checked.
std::vector<Lap> race(const std::vector<TimedCode>& codes, double seconds);

// How many times as fast `ours` is: the median, over the rounds, of the ratio within a round.
double speed_ratio(const Lap& ours, const Lap& theirs);

// The one with the least median time.
const Lap& fastest(std::span<const Lap> laps);

// The CPU's fastest kernel for the rival's parameters. It is chosen in a short race of its own, so
// that the winner's figure is not the luckiest of several.
TimedCode best_attacker(const TimedCode& rival, const DevicePtr& cpu, std::uint64_t cores,
                        double seconds);

}  // namespace gpubench::bench
