#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

// Random arrivals, a first-come first-served queue, and percentiles.
namespace gpubench::advice {

// The least sample that `percent` of them do not pass. It is always one that was taken.
double percentile_of(std::vector<double> samples, double percent);

// With fewer than these, there is over a 5% chance that none lay beyond the percentile.
std::uint64_t samples_needed(double percent);
// The percentile that the greatest of so many samples bounds, with 95% confidence.
double percentile_supported(std::uint64_t samples);

// A Poisson process. It gives the same times with every standard library.
class Arrivals {
 public:
  Arrivals(double per_second, std::uint64_t seed) : per_second_(per_second), random_(seed) {}

  // In seconds from the start.
  double next();

 private:
  double per_second_;
  std::mt19937_64 random_;
  double time_ = 0;
};

struct Queue {
  double per_second = 0;
  std::uint64_t slots = 1;  // logins that can hash at once
  std::uint64_t logins = 0;
  std::uint64_t seed = 1;
};

struct Queueing {
  std::vector<double> waits{};
  std::vector<double> latencies{};  // the wait and the hash
  std::uint64_t most_at_once = 0;
};

// Each login's hash time is drawn from `hash_seconds`.
Queueing simulate(const Queue& queue, std::span<const double> hash_seconds);

}  // namespace gpubench::advice
