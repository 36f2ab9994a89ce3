#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gpubench {

// Samples of one figure, and what they come to.
struct Samples {
  std::vector<double> samples{};
  double median = 0;
  // A standard deviation that outliers do not move, as a share of the median. One sample has none.
  std::optional<double> spread{};
  std::uint64_t outliers = 0;  // counted, and kept among the samples
  std::string stopped{};       // why sampling ended
};

double mean_of(std::span<const double> samples);
Samples summarise(std::vector<double> samples, std::string stopped);

// One median over another, and where the samples put that ratio with 99% confidence.
struct Ratio {
  double value = 1;
  double least = 1;
  double most = 1;
};
// Nothing unless each has two samples or more.
std::optional<Ratio> ratio_of(const Samples& over, const Samples& under);
// The same for a lone measurement over the median of some rounds, whose drift it is taken to share.
std::optional<Ratio> ratio_to_rounds(double lone, const Samples& rounds);

// Says when there are samples enough. It sees only numbers, so tests feed it made-up ones.
struct StoppingRule {
  std::size_t least_samples = 5;
  std::size_t most_samples = 200;
  double least_seconds = 0.1;  // a few quick samples can agree by luck
  double target_error = 0.01;  // of the median, as a share of it

  // "converged", "max-samples" or "max-time"; nothing if another sample should be taken.
  [[nodiscard]] std::optional<std::string> verdict(std::span<const double> samples,
                                                   double seconds_spent, double seconds_left) const;
};

}  // namespace gpubench
