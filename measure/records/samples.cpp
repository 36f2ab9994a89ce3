#include "measure/records/samples.hpp"

#include <algorithm>
#include <array>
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

// Of the logarithm of the median. The farthest tenth on each side is drawn in, so that a stall does
// not hide a change. With few samples, the median deviation of `spread` is too often far too small.
double log_median_variance(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t tail = samples.size() / 10;
  const double least = samples[tail];
  const double most = samples[samples.size() - 1 - tail];
  for (double& sample : samples) sample = std::log(std::clamp(sample, least, most));
  const double mean = mean_of(samples);
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double kept = real(samples.size() - 2 * tail);
  return median_error_factor * median_error_factor * squares / (kept * (kept - 1));
}

// Student's t for 99% on both sides. Past the table, the formula is within half a percent.
double student_factor(double freedom) {
  constexpr std::array table{63.66, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499};
  const auto whole = static_cast<std::size_t>(std::max(freedom, 1.0));
  return whole <= table.size() ? table.at(whole - 1)
                               : 2.576 + 4.92 / freedom + 10.5 / (freedom * freedom);
}

}  // namespace

std::optional<Ratio> ratio_of(const Samples& over, const Samples& under) {
  double variance = 0;
  double uncertainty = 0;  // of that variance, for Welch's degrees of freedom
  for (const Samples* series : {&over, &under}) {
    if (series->samples.size() < 2 || std::ranges::min(series->samples) <= 0) return {};
    const double own = log_median_variance(series->samples);
    variance += own;
    uncertainty += own * own / real(series->samples.size() - 1);
  }
  const double margin =
      uncertainty > 0
          ? student_factor(std::min(variance * variance / uncertainty, 1e6)) * std::sqrt(variance)
          : 0;
  const double value = over.median / under.median;
  return Ratio{value, value * std::exp(-margin), value * std::exp(margin)};
}

std::optional<Ratio> ratio_to_rounds(double lone, const Samples& rounds) {
  const double count = real(rounds.samples.size());
  if (count < 2 || std::ranges::min(rounds.samples) <= 0) return {};
  const double margin =
      student_factor(count - 1) * std::sqrt((count + 1) * log_median_variance(rounds.samples));
  const double value = lone / rounds.median;
  return Ratio{value, value * std::exp(-margin), value * std::exp(margin)};
}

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
