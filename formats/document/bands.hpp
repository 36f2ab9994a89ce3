#pragma once

#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace gpubench {

// Cuts a table that is too wide into several, each of which has the first `keys` columns too. Gives
// the first and the end of each one's other columns. A width includes its gap.
inline std::vector<std::pair<std::size_t, std::size_t>> bands_of(
    const std::vector<std::size_t>& widths, std::size_t keys, std::size_t room) {
  const auto span = [&](std::size_t from, std::size_t to) {
    return std::accumulate(widths.data() + from, widths.data() + to, std::size_t{0});
  };
  std::vector<std::pair<std::size_t, std::size_t>> bands;
  for (std::size_t from = keys, to = 0; from < widths.size(); from = to) {
    for (to = from + 1; to < widths.size() && span(0, keys) + span(from, to + 1) <= room;) ++to;
    bands.emplace_back(from, to);
  }
  return bands;
}

}  // namespace gpubench
