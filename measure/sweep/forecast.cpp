#include "measure/sweep/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/foreign.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench::sweep {
namespace {

// One hash with its allocation.
double login_seconds(const Params& params) {
  constexpr double fresh_bytes_per_second = 4e9;
  return rough_cpu_seconds(params) + real(params.memory_bytes()) / fresh_bytes_per_second;
}

}  // namespace

double expected_seconds(const Record& wanted) {
  constexpr double modelling_seconds = 2e-4;
  if (wanted.source != Source::measured) return modelling_seconds;
  const double hash = login_seconds(*wanted.params);
  const double allowed = wanted.options.max_seconds;
  // A point that is refused takes no time.
  const bool fits = wanted.device.memory_bytes == 0 ||
                    wanted.params->memory_bytes() <= wanted.device.memory_bytes;
  if (!fits || is_too_long(6 * rough_cpu_seconds(*wanted.params), wanted.options)) {
    return 0;
  }
  // The trusted answers and one batch of each series are made however little time is allowed.
  const double least = (is_foreign(wanted.device) ? 4 : 10) * hash;
  const double until_converged = wanted.role == Role::defender ? 0.8 + 80 * hash : 1.5 + 200 * hash;
  return std::max(least, std::min(0.9 * allowed, until_converged));
}

double nominal_seconds(const ParamsPtr& params, const Options& options) {
  // Dealing costs something even where measuring does not, which spreads refused points too.
  constexpr double overhead = 1e-3;
  return overhead +
         expected_seconds({.params = params, .role = Role::defender, .options = options}) +
         expected_seconds({.params = params, .role = Role::attacker, .options = options});
}

void Forecast::finished(double expected_seconds, double real_seconds) {
  expected_left_ = std::max(0.0, expected_left_ - expected_seconds);
  expected_done_ += expected_seconds;
  really_taken_ += real_seconds;
}

double Forecast::seconds_left() const {
  // So much trust is put in the expectation, that one slow start does not multiply hours.
  const double trust = 1 + 0.02 * (expected_left_ + expected_done_);
  return expected_left_ * (really_taken_ + trust) / (expected_done_ + trust);
}

std::string Forecast::bar() const {
  constexpr std::size_t width = 16;
  const double whole = expected_done_ + expected_left_;
  const auto filled = static_cast<std::size_t>(whole > 0 ? width * expected_done_ / whole : 0);
  return fmt::format("|{}{}| {} left", std::string(filled, '#'), std::string(width - filled, '.'),
                     roughly(seconds_left()));
}

std::string roughly(double seconds) {
  if (seconds < 1) return "under 1 s";
  if (seconds < 90) return fmt::format("about {:.0f} s", seconds);
  if (seconds < 90 * 60) return fmt::format("about {:.0f} min", seconds / 60);
  return fmt::format("about {:.1f} h", seconds / 3600);
}

}  // namespace gpubench::sweep
