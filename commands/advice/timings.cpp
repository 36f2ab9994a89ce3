#include "commands/advice/timings.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"

namespace gpubench::advice {
namespace {

// Allocating and wiping, in passes, until a second trial at the size tells.
constexpr double usual_overhead = 0.5;
// Of a set's fastest time. A neighbour on the same core's other thread costs less than this.
constexpr double stall = 1.6;

double seconds_at(const std::map<double, double>& trials, double passes) {
  const auto above = trials.lower_bound(passes);
  if (above != trials.end() && above != trials.begin()) {
    const auto below = std::prev(above);
    return std::lerp(below->second, above->second,
                     (passes - below->first) / (above->first - below->first));
  }
  const auto [least, least_seconds] = *trials.begin();
  const auto [most, most_seconds] = *trials.rbegin();
  if (above == trials.begin() || trials.size() == 1) {
    return least_seconds * (passes + usual_overhead) / (least + usual_overhead);
  }
  // Noise can make two trials look level, or steeper than no overhead at all.
  const double steepest = most_seconds / most;
  const double slope = (most_seconds - least_seconds) / (most - least);
  return most_seconds + std::clamp(slope, steepest / 3, steepest) * (passes - most);
}

}  // namespace

void Timings::add(std::uint64_t bytes, double passes, double seconds) {
  std::vector<double>& samples = samples_[{bytes, passes}];
  samples.push_back(seconds);
  seconds_[bytes][passes] = std::ranges::min(samples);

  double taken = 0;
  double at_fastest = 0;
  for (const auto& [set, times] : samples_) {
    const double fastest = seconds_[set.first][set.second];
    for (const double time : times) {
      if (time > stall * fastest) continue;
      taken += time;
      at_fastest += fastest;
    }
  }
  slowdown_ = at_fastest > 0 ? taken / at_fastest : 1;
}

std::size_t Timings::times_at(std::uint64_t bytes, double passes) const {
  const auto samples = samples_.find({bytes, passes});
  return samples != samples_.end() ? samples->second.size() : 0;
}

std::size_t Timings::sets_at(std::uint64_t bytes) const {
  const auto size = seconds_.find(bytes);
  return size != seconds_.end() ? size->second.size() : 0;
}

bool Timings::covers(std::uint64_t bytes, double passes) const {
  const auto size = seconds_.find(bytes);
  if (size == seconds_.end()) return false;
  const auto near = size->second.lower_bound(passes / 1.2);
  return near != size->second.end() && near->first <= passes * 1.2;
}

std::pair<std::uint64_t, std::uint64_t> Timings::neighbours(std::uint64_t bytes) const {
  auto above = seconds_.lower_bound(bytes);
  if (above == seconds_.end()) --above;
  const bool between = above->first > bytes && above != seconds_.begin();
  return {(between ? std::prev(above) : above)->first, above->first};
}

double Timings::seconds_a_byte(std::uint64_t tried_bytes, double passes) const {
  return slowdown_ * seconds_at(seconds_.at(tried_bytes), passes) / real(tried_bytes);
}

double Timings::step(std::uint64_t bytes, double passes) const {
  const auto [below, above] = neighbours(bytes);
  const auto [less, more] =
      std::minmax({seconds_a_byte(below, passes), seconds_a_byte(above, passes)});
  return more / less;
}

double Timings::seconds(std::uint64_t bytes, double passes, Forecast forecast) const {
  const auto [below, above] = neighbours(bytes);
  const double from = seconds_a_byte(below, passes);
  const double to = seconds_a_byte(above, passes);
  const double position = below != above ? real(bytes - below) / real(above - below) : 0;
  return real(bytes) *
         (forecast == Forecast::likely ? std::lerp(from, to, position) : std::min(from, to));
}

}  // namespace gpubench::advice
