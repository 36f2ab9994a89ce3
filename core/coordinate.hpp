#pragma once

#include <cmath>
#include <optional>
#include <span>

namespace gpubench {

struct Coordinate {
  double x = 0;
  double y = 0;
};

// The memory from which on the advantage is at most 1, interpolated on logarithmic axes. There is
// none unless the points, by rising memory, lie on both sides of it.
inline std::optional<double> parity_memory(std::span<const Coordinate> advantage) {
  std::size_t at = advantage.size();
  while (at > 0 && advantage[at - 1].y <= 1) --at;
  if (at == 0 || at == advantage.size()) return {};
  const Coordinate& above = advantage[at - 1];
  const Coordinate& below = advantage[at];
  return above.x * std::pow(below.x / above.x, std::log(above.y) / std::log(above.y / below.y));
}

}  // namespace gpubench
