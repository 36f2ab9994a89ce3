#include "measure/duration_guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace gpubench {
namespace {

constexpr double hour = 3600;

}  // namespace

double rough_cpu_seconds(const Params& params) {
  // Vector code on a current core does the work of about this many 32-bit instructions a second.
  constexpr double operations_per_second = 1e10;
  // The cost is a shortcut's, and a login computes the rest of the output too.
  const std::optional<Shortcut> shortcut = params.shortcut();
  const std::uint64_t parts =
      shortcut ? divide_up(params.output_bytes(), shortcut->params->output_bytes()) : 1;
  return real(parts) * params.cost().operations / operations_per_second;
}

double default_patience(const Params& params) {
  return Request{}.patience_seconds + std::floor(100 * rough_cpu_seconds(params));
}

bool is_too_long(double expected_seconds, const Options& options) {
  return expected_seconds > std::max(hour, options.max_seconds);
}

void refuse_if_too_long(std::string_view what, double expected_seconds, const Options& options) {
  if (!is_too_long(expected_seconds, options)) return;
  throw Infeasible(
      fmt::format("{} would take about {:.1f} hours; to run it anyway, give --max-time {:.0f}h",
                  what, expected_seconds / hour, std::ceil(1.25 * expected_seconds / hour)));
}

}  // namespace gpubench
