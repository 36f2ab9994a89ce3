#include "formats/document/draw/scale.hpp"

#include <algorithm>
#include <cmath>

namespace gpubench {
namespace {

constexpr double room = 0.05;

// `multiples` of every `stride`-th power of `base`.
std::vector<double> powers(const Scale& scale, double base, int stride,
                           const std::vector<double>& multiples = {1}) {
  std::vector<double> ticks;
  const int first = static_cast<int>(std::floor(std::log(scale.least) / std::log(base)));
  for (int exponent = first; std::pow(base, exponent) <= scale.most; ++exponent) {
    if (exponent % stride != 0) continue;
    for (const double multiple : multiples) {
      const double tick = multiple * std::pow(base, exponent);
      if (tick >= scale.least && tick <= scale.most) ticks.push_back(tick);
    }
  }
  return ticks;
}

std::vector<double> log_ticks(const Scale& scale, Unit unit, std::size_t most_ticks) {
  const bool binary = unit == Unit::bytes || unit == Unit::share;
  if (!binary) {
    for (const std::vector<double>& multiples :
         {std::vector<double>{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}}) {
      std::vector<double> ticks = powers(scale, 10, 1, multiples);
      if (ticks.size() <= most_ticks) return ticks;
    }
  }
  for (int stride = 1;; ++stride) {
    std::vector<double> ticks = powers(scale, binary ? 2 : 10, stride);
    if (ticks.size() <= most_ticks) return ticks;
  }
}

std::vector<double> linear_ticks(const Scale& scale, Unit unit, std::size_t most_ticks) {
  const double least_step = (scale.most - scale.least) / static_cast<double>(most_ticks);
  double step = std::exp2(std::ceil(std::log2(least_step)));
  if (unit != Unit::bytes && unit != Unit::share) {
    const double decade = std::pow(10, std::floor(std::log10(least_step)));
    for (const double multiple : {10, 5, 2, 1}) {
      if (multiple * decade >= least_step) step = multiple * decade;
    }
  }
  std::vector<double> ticks;
  const double first = std::ceil(scale.least / step);
  for (std::size_t i = 0; i <= most_ticks; ++i) {
    const double tick = (first + static_cast<double>(i)) * step;
    if (tick <= scale.most) ticks.push_back(tick);
  }
  return ticks;
}

}  // namespace

double Scale::position(double value) const {
  return log ? std::log(value / least) / std::log(most / least) : (value - least) / (most - least);
}

bool can_show(const Axis& axis, double value) {
  // The bounds keep every quotient of two values finite.
  return std::abs(value) < 1e100 && (!axis.log || value > 1e-100);
}

Scale fit_scale(const Axis& axis, std::span<const double> values, std::size_t most_ticks) {
  if (!axis.names.empty()) {
    Scale kinds{.least = -0.5, .most = static_cast<double>(axis.names.size()) - 0.5};
    for (std::size_t i = 0; i < axis.names.size(); ++i)
      kinds.ticks.push_back(static_cast<double>(i));
    return kinds;
  }
  std::vector<double> shown;
  for (const double value : values) {
    if (can_show(axis, value)) shown.push_back(value);
  }
  if (shown.empty()) shown.push_back(1);
  if (axis.from_zero && !axis.log) shown.push_back(0);
  const auto [least, most] = std::ranges::minmax(shown);

  Scale scale{.log = axis.log};
  if (axis.log) {
    // Wide enough for two ticks.
    const double margin = std::max(std::pow(most / least, room), std::sqrt(4.1 * least / most));
    scale.least = least / margin;
    scale.most = most * margin;
    scale.ticks = log_ticks(scale, axis.unit, most_ticks);
  } else {
    const double span = std::max(most - least, std::abs(most) / 10);
    const double margin = span > 0 ? room * span : 1;
    scale.least = least == 0 ? 0 : least - margin;
    scale.most = most + margin;
    scale.ticks = linear_ticks(scale, axis.unit, most_ticks);
  }
  if (!axis.ticks.empty()) scale.ticks = axis.ticks;
  return scale;
}

}  // namespace gpubench
