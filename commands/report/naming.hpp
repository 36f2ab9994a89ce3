#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/figure.hpp"
#include "measure/records/record.hpp"
#include "schemes/palette.hpp"

// What every part of a report calls a parameter set, a device and a bound.
namespace gpubench::report {

bool is_default(const Params& params, const Field& field);
// --memory rounds down to whole rows, so one size comes out a little different for each shape.
inline bool is_same_size(std::uint64_t one, std::uint64_t other) {
  return std::max(one, other) - std::min(one, other) <= std::max(one, other) / 14;
}
// Equal for sets that differ in memory cost and time cost alone.
std::string grid_key(const Params& params);

// "lyra2 tcost=3": the scheme, and those of its family's parameters that are not at their defaults.
std::string family_label(const Params& params, std::string_view left_out = "");
// "lyra2 tcost=3 at 24 MiB", or "bcrypt at tcost=12"
std::string set_label(const Params& params);
// The two cells that name a set in a table. With no memory cost, the label has the time cost.
std::string row_label(const Params& params);
std::string memory_cell(const Params& params);

Origin origin_of(const Record& record);
std::string_view kind_of(const DeviceInfo& device);
// "measured GPU"
std::string source_label(const Record& record);

// At most `most` of the items, evenly spaced, with the first and the last among them.
template <typename Item>
std::vector<Item> thinned(const std::vector<Item>& items, std::size_t most) {
  if (items.size() <= most) return items;
  std::vector<Item> kept;
  for (std::size_t i = 0; i < most; ++i) {
    kept.push_back(items[most == 1 ? 0 : i * (items.size() - 1) / (most - 1)]);
  }
  return kept;
}

// "leaves out host memory ...", with what that could add, if it is over 5%.
std::optional<std::string> host_memory_caveat(const Ceiling& ceiling);

// What it could add, where that is worth saying.
std::optional<std::string> host_memory_gain(const Ceiling& ceiling);
// Of the memory, where the ceiling is that of a trade-off.
std::optional<std::string> kept_part(const Ceiling& ceiling);

}  // namespace gpubench::report
