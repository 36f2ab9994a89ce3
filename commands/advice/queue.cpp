#include "commands/advice/queue.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/arithmetic.hpp"

namespace gpubench::advice {
namespace {

constexpr double doubt = 0.05;

}  // namespace

double percentile_of(std::vector<double> samples, double percent) {
  // Rounding must not turn 99% of 100 samples into all of them.
  const double rank = std::max(std::ceil(percent / 100 * real(samples.size()) - 1e-9), 1.0);
  const auto at = samples.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
  std::nth_element(samples.begin(), at, samples.end());
  return *at;
}

std::uint64_t samples_needed(double percent) {
  return static_cast<std::uint64_t>(std::ceil(std::log(doubt) / std::log(percent / 100)));
}

double percentile_supported(std::uint64_t samples) {
  return 100 * std::pow(doubt, 1 / real(samples));
}

double Arrivals::next() {
  const double uniform = real(random_() >> 11U) * 0x1p-53;
  return time_ -= std::log1p(-uniform) / per_second_;
}

Queueing simulate(const Queue& queue, std::span<const double> hash_seconds) {
  Arrivals arrivals(queue.per_second, queue.seed);
  std::mt19937_64 random(~queue.seed);
  std::priority_queue<double, std::vector<double>, std::greater<>> ends;
  Queueing result;
  // The first logins find the server empty, which flatters it.
  const std::uint64_t warm_up = queue.logins / 10;
  for (std::uint64_t login = 0; login < warm_up + queue.logins; ++login) {
    const double arrival = arrivals.next();
    double start = arrival;
    while (!ends.empty() && (ends.top() <= arrival || ends.size() == queue.slots)) {
      start = std::max(start, ends.top());
      ends.pop();
    }
    const double hash = hash_seconds[random() % hash_seconds.size()];
    ends.push(start + hash);
    if (login < warm_up) continue;
    result.waits.push_back(start - arrival);
    result.latencies.push_back(start - arrival + hash);
    result.most_at_once = std::max<std::uint64_t>(result.most_at_once, ends.size());
  }
  return result;
}

}  // namespace gpubench::advice
