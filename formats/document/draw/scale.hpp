#pragma once

#include <span>
#include <vector>

#include "formats/document/figure.hpp"

namespace gpubench {

// An axis's range and ticks. They are chosen here, so that sizes fall on powers of two and labels
// can be placed before anything is drawn.
struct Scale {
  bool log = false;
  double least = 0;
  double most = 1;
  std::vector<double> ticks{};

  // From 0 at the least to 1 at the most.
  [[nodiscard]] double position(double value) const;
};

bool can_show(const Axis& axis, double value);
// Holds every value that the axis can show, with a little room at each end.
Scale fit_scale(const Axis& axis, std::span<const double> values, std::size_t most_ticks);

}  // namespace gpubench
