// How the time of `tune` is shared out.
#pragma once

#include <algorithm>

#include "core/clock.hpp"

namespace gpubench::advice {

// A piece of the work.
struct Part {
  double least_seconds = 0;
  double weight = 0;  // its share of the time that is over

  Part& operator+=(const Part& other) {
    least_seconds += other.least_seconds;
    weight += other.weight;
    return *this;
  }
};

// What one part does not use passes to the rest, and what it overruns comes out of theirs.
class Timetable {
 public:
  Timetable(Clock clock, double end, Part all) : clock_(std::move(clock)), end_(end), left_(all) {}

  double take_seconds(const Part& part) {
    const double seconds = std::max(end_ - clock_(), 0.0);
    const double over = seconds - left_.least_seconds;
    const double share =
        over > 0 ? part.least_seconds + over * part.weight / std::max(left_.weight, part.weight)
                 : seconds * part.least_seconds / std::max(left_.least_seconds, 1e-9);
    left_ += {-part.least_seconds, -part.weight};
    return share;
  }
  double take_deadline(const Part& part) { return clock_() + take_seconds(part); }

 private:
  Clock clock_;
  double end_;
  Part left_;
};

}  // namespace gpubench::advice
