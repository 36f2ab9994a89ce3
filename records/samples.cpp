#include "records/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"

namespace gpubench {
namespace {

// For normal noise: the standard deviation over the median absolute deviation, and the standard
// error of a median over that of a mean.
constexpr double deviations_per_mad = 1.4826;
constexpr double median_error_factor = 1.2533;

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

double mean_of(std::span<const double> samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / real(samples.size());
}

Samples summarise(std::vector<double> samples, std::string stopped) {
  Samples series{.samples = std::move(samples), .stopped = std::move(stopped)};
  if (series.samples.empty()) return series;
  series.median = median_of(series.samples);
  if (series.samples.size() == 1) return series;

  std::vector<double> distances;
  distances.reserve(series.samples.size());
  for (const double sample : series.samples) {
    distances.push_back(std::abs(sample - series.median) / series.median);
  }
  const double spread = deviations_per_mad * median_of(distances);
  series.spread = spread;
  // In a very steady series, a sample can be many deviations off and still not matter.
  const double far = std::max(3.5 * spread, 0.1);
  series.outliers = static_cast<std::uint64_t>(
      std::ranges::count_if(distances, [&](double distance) { return distance > far; }));
  return series;
}

std::optional<std::string> StoppingRule::verdict(std::span<const double> samples,
                                                 double seconds_spent, double seconds_left) const {
  if (samples.empty()) return {};
  const double count = real(samples.size());
  if (samples.size() >= least_samples && seconds_spent >= least_seconds) {
    const double spread = summarise({samples.begin(), samples.end()}, "").spread.value_or(1);
    if (median_error_factor * spread / std::sqrt(count) <= target_error) return "converged";
  }
  if (samples.size() >= most_samples) return "max-samples";
  if (seconds_left < seconds_spent / count) return "max-time";
  return {};
}

}  // namespace gpubench
