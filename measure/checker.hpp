#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/clock.hpp"
#include "core/device.hpp"

namespace gpubench {

struct TrustedHash {
  Input input{};
  Bytes hash{};
};

// The input that the benchmark makes for `serial`. No two serials give the same one.
// It is letters and digits, so that it can be a program's arguments.
Input make_input(std::uint64_t seed, std::uint64_t serial);

// Makes trusted answers on a device that is trusted, once for each parameter set. Threads may
// share one.
class Checker {
 public:
  static constexpr std::uint64_t most_answers = 16;

  explicit Checker(DevicePtr trusted, Clock clock = wall_clock)
      : trusted_(std::move(trusted)), clock_(std::move(clock)) {}

  [[nodiscard]] const std::string& id() const { return trusted_->info().id; }
  // At least `least` answers, and on first use more while about `budget` seconds last, up to
  // most_answers. Their inputs have the first serials of `seed`.
  std::vector<TrustedHash> answers(const ParamsPtr& params, std::uint64_t seed, double budget,
                                   std::uint64_t least = 2);

 private:
  DevicePtr trusted_;
  Clock clock_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::uint64_t>, std::vector<TrustedHash>> known_;
};

}  // namespace gpubench
