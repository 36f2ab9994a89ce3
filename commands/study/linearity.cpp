#include "commands/study/linearity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace gpubench::study {
namespace {

constexpr std::size_t least_readings = 4;
// A parabola through the origin leaves a line 6% of its variance, and a square root 4%.
constexpr double least_explained = 0.97;
constexpr double flat_within = 1.1;

struct Fit {
  double explained = 0;  // R², or 0 for a line that does not rise
  double noise = 0;      // the share of the variance that the readings' errors account for
};

Fit fit_line(const std::vector<Reading>& readings) {
  double mean_x = 0;
  double mean_y = 0;
  for (const auto& [x, y] : readings) {
    mean_x += x / real(readings.size());
    mean_y += y.value / real(readings.size());
  }
  double xx = 0;
  double xy = 0;
  double yy = 0;
  double errors = 0;
  for (const auto& [x, y] : readings) {
    xx += std::pow(x - mean_x, 2);
    xy += (x - mean_x) * (y.value - mean_y);
    yy += std::pow(y.value - mean_y, 2);
    errors += std::pow(y.value * y.error, 2);
  }
  return {.explained = xy > 0 ? xy * xy / (xx * yy) : 0, .noise = yy > 0 ? errors / yy : 0};
}

}  // namespace

Claim judge_linear(const Claim& claim, const Curves& curves, const std::string& lack) {
  std::vector<std::pair<Fit, std::string>> clear;
  std::vector<std::pair<Fit, std::string>> blurred;  // whose misfit their errors could explain
  for (const auto& [label, readings] : curves) {
    if (readings.size() < least_readings) continue;
    const Fit fit = fit_line(readings);
    const bool is_blurred = fit.explained < least_explained && 1 - fit.explained <= 4 * fit.noise;
    (is_blurred ? blurred : clear).emplace_back(fit, label);
  }
  if (clear.empty() && blurred.empty()) return claim.untested(lack);
  const auto worst_of = [](const auto& fits) {
    return std::ranges::min(fits, {}, [](const auto& one) { return one.first.explained; });
  };
  const bool bends = !clear.empty() && worst_of(clear).first.explained < least_explained;
  // Only curves that miss are ever blurred, so a few that pass could be a lucky few.
  const bool is_decided = bends || clear.size() >= blurred.size();
  const auto [worst, where] = worst_of(is_decided ? clear : blurred);
  auto found = fmt::format("R² = {:.3f} at worst ({})", worst.explained, where);
  const auto test = fmt::format("a rising line must have R² ≥ {}", least_explained);
  if (!is_decided) {
    return claim.untested(
        std::isinf(worst.noise) ? busy_host : test + "; the noise is too great to tell", found);
  }
  if (!blurred.empty()) {
    found += fmt::format(
        ", leaving out {} of {} curves (down to {:.3f}) whose misfit is within their noise",
        blurred.size(), blurred.size() + clear.size(), worst_of(blurred).first.explained);
  }
  return claim.decided(!bends, found, test);
}

Claim judge_flat(const Claim& claim, const Curves& curves, const std::string& lack) {
  double worst = 0;
  std::string where;
  for (const auto& [label, readings] : curves) {
    if (readings.size() < least_readings) continue;
    const auto [least, most] =
        std::ranges::minmax(readings, {}, [](const Reading& reading) { return reading.y.value; });
    if (most.y.value / least.y.value <= worst) continue;
    worst = most.y.value / least.y.value;
    where = label;
  }
  if (worst == 0) return claim.untested(lack);
  return claim.decided(worst <= flat_within,
                       fmt::format("varies by {:.0f}% at worst ({})", 100 * (worst - 1), where),
                       fmt::format("it may vary by {:.0f}%", 100 * (flat_within - 1)));
}

}  // namespace gpubench::study
