#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "measure/batch_timer.hpp"
#include "measure/measure.hpp"
#include "measure/power_log.hpp"

namespace gpubench {

// Inputs that fill the hasher once.
std::uint64_t full_count(const Setup& setup);
// More inputs, if `count` of them took too few `seconds` to hide the cost of starting a run and the
// hasher's slots can take one input after another. Otherwise `count`.
std::uint64_t longer_count(const Setup& setup, std::uint64_t output_bytes, std::uint64_t count,
                           double seconds);

enum class Quantity : std::uint8_t { rate, latency };

struct SamplingPlan {
  Quantity quantity = Quantity::rate;
  std::string label{};  // for the progress line
  double deadline = 0;
  std::uint64_t seed = 0;
  PowerLog* power = nullptr;
};

struct Sampled {
  Samples series{};
  TimedBatch sum{};  // of the samples
  bool warmed_up = false;
};

// Warms up, then times verified batches until the stopping rule is content. The first batch always
// completes, and is the only sample if there is no time for another.
Sampled sample(Hasher& hasher, const std::vector<TrustedHash>& answers, const SamplingPlan& plan,
               const Environment& environment);

}  // namespace gpubench
