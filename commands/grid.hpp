#pragma once

#include <set>

#include "core/scheme.hpp"

// From the parameters of a request to validated parameter sets.
namespace gpubench::commands {

inline constexpr std::uint64_t max_points = 100'000;

struct Grid {
  struct Axis {
    std::string key;  // of a setting, or "memory"
    std::vector<std::string> values;
  };
  std::vector<std::string> schemes{}, presets{};
  std::string like{};  // a stored string
  std::vector<Axis> axes{};

  // The key of one thing that it gives, the schemes last. Empty if it gives nothing.
  [[nodiscard]] std::string any_key() const;
};

struct Sweep {
  std::vector<ParamsPtr> points;
  std::vector<std::string> notes;    // of sizes that were rounded down, and of a preset's choice
  std::set<std::string> left_out{};  // a preset's schemes that do not take the axes
};

// The values of a list such as "1,2,10..40:10" or "1MiB..1GiB:x2".
std::vector<std::string> expand(const std::string& key, std::string_view text);

// Every combination of the axes' values, once each. An axis applies to the schemes that have it,
// and overrides a preset or a stored string. Points that differ only in the scheme are neighbours.
Sweep sweep_of(const Grid& grid, Purpose purpose = Purpose::measuring);
// The same, with only the first setting of a preset.
Sweep point_of(const Grid& grid);

}  // namespace gpubench::commands
