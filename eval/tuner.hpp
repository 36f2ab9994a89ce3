#pragma once

#include "core/device.hpp"
#include "eval/measure.hpp"
#include "eval/tuned.hpp"

namespace gpubench::eval {

// The attacker's request for a tuning, under the user's options.
Request attack_request(const Tuning& tuning, const Options& options);

// Picks the shape, then the share of blocks that it keeps, then its group size and depth, then the
// batch, in about `budget` seconds; or recalls an earlier choice. A candidate that fails is noted.
// If all do, it throws the first failure. A Mismatch always passes through.
Tuned tune(Device& device, const ParamsPtr& params, const Options& options,
           const Surroundings& surroundings, double budget);

}  // namespace gpubench::eval
