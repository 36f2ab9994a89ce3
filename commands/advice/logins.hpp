#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "core/device.hpp"
#include "measure/measure.hpp"

namespace gpubench::advice {

// Tests pass a scripted one.
using Sleep = std::function<void(double seconds)>;
void sleep_for(double seconds);

struct LoginPlan {
  std::uint64_t slots = 1;  // logins at once, each on a thread of its own
  std::uint64_t cores_each = 1;
  // Of random arrivals. With 0, each slot starts a login as soon as its last one ends.
  double per_second = 0;
  std::uint64_t least = 1;  // logins that are made whatever else holds
  std::uint64_t most = 1;
  double seconds = 0;  // after which no more arrive
  // The run ends early once more than `late_allowed` logins have taken longer than `late_seconds`.
  double late_seconds = std::numeric_limits<double>::infinity();
  std::uint64_t late_allowed = 0;
  // Under a quota of less than a core, the wall time of a hash says more about the scheduler.
  bool counts_cpu_time = false;
  std::uint64_t seed = 1;
  double patience_seconds = Request{}.patience_seconds;
};

struct Logins {
  std::vector<double> hash_seconds{};
  // From when each login was due, not from when a slot came free, so that a stall counts against
  // every login that it holds up.
  std::vector<double> latencies{};
  double seconds = 0;             // of the whole run
  double others_cpu_seconds = 0;  // used by other processes meanwhile
};

// Times each login apart, allocation included, and checks every hash. Throws what the device and
// BatchTimer throw.
Logins serve_logins(Device& device, const ParamsPtr& params,
                    const std::vector<TrustedHash>& answers, const LoginPlan& plan,
                    const Environment& environment, const Sleep& sleep);

}  // namespace gpubench::advice
