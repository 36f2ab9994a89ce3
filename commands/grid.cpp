#include "commands/grid.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "commands/presets.hpp"
#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

constexpr const char* memory_key = "memory";

using Axes = std::vector<Grid::Axis>;

void add_range(const std::string& key, std::string_view text, std::vector<std::string>& values) {
  const std::string subject = keyed(key);
  const bool is_time = key == "latency";
  const char* unit = is_time ? "ns" : key == memory_key ? "B" : "";
  const bool has_unit = *unit != '\0';
  const auto refuse = [&](std::string_view why) {
    return UsageError(
        subject, text,
        fmt::format("{}; a range is FIRST..LAST:STEP or FIRST..LAST:xFACTOR, as in {}", why,
                    is_time    ? "25ms..400ms:x2"
                    : has_unit ? "1MiB..1GiB:x2"
                               : "10..200:10"));
  };
  const auto number = [&](std::string_view part) {
    if (part.empty()) throw refuse("a part is missing");
    if (is_time)
      return static_cast<std::uint64_t>(
          std::round(1e9 * std::min(parse_seconds(subject, part), 1e9)));
    return has_unit ? parse_size(subject, part) : parse_count(subject, part, 0, max_size_bytes);
  };

  const std::size_t dots = text.find("..");
  const std::size_t colon = text.find(':', dots);
  const std::string_view unstated_step = has_unit ? "x2" : "1";
  const std::string_view step_text =
      colon == std::string_view::npos ? unstated_step : text.substr(colon + 1);
  const std::uint64_t first = number(text.substr(0, dots));
  const std::uint64_t last = number(text.substr(0, colon).substr(dots + 2));
  const bool multiplies = step_text.starts_with('x');
  const std::uint64_t step =
      multiplies ? parse_count(subject, step_text.substr(1), 0, max_size_bytes) : number(step_text);
  const auto after = [&](std::uint64_t value) {
    return multiplies ? saturating_product(value, step) : value + step;
  };
  if (first > last) throw refuse("it must not run backwards");
  if (after(first) <= first) throw refuse("each value must be above the one before");

  for (std::uint64_t value = first; value <= last; value = after(value)) {
    if (values.size() >= max_points) {
      throw UsageError(subject, text,
                       fmt::format("a sweep may have at most {} points", max_points));
    }
    values.push_back(fmt::format("{}{}", value, unit));
  }
}

std::uint64_t count_points(const Axes& axes, std::uint64_t scheme_count) {
  std::uint64_t count = 1;
  std::vector<std::string> factors;
  for (const auto& [key, values] : axes) {
    count = saturating_product(count, values.size());
    if (values.size() > 1) factors.push_back(fmt::format("{} of {}", values.size(), keyed(key)));
  }
  if (count <= max_points / scheme_count) return count;
  throw UsageError(fmt::format("too many values ({}): a sweep may have at most {} points",
                               join(factors, " times "), max_points));
}

// The last axis moves fastest.
Settings settings_at(const Axes& axes, std::uint64_t index) {
  Settings settings;
  for (const auto& [key, values] : std::views::reverse(axes)) {
    settings[key] = values[index % values.size()];
    index /= values.size();
  }
  return settings;
}

// Nothing if the memory is not given, or is met exactly.
std::optional<std::string> rounding_of(const Settings& settings, const Params& params) {
  const auto asked = settings.find(memory_key);
  if (asked == settings.end()) return {};
  const std::uint64_t bytes = parse_size(keyed(memory_key), asked->second);
  if (bytes == params.memory_bytes()) return {};
  return fmt::format("{} {} rounds down to {} {} for {}: {} bytes ({})", keyed(memory_key),
                     replaced(format_size(bytes), " ", ""), keyed("mcost"),
                     params.count("mcost").value_or(0), params.scheme().name, params.memory_bytes(),
                     format_size(params.memory_bytes()));
}

// What the axes build on: each chosen scheme's defaults, or else the presets.
std::vector<Preset> bases_of(const Grid& grid) {
  std::vector<Preset> chosen;
  for (const auto& name : grid.schemes) chosen.push_back({find_scheme(name).name, {}});
  std::vector<Preset> presets;
  if (!grid.like.empty()) presets.push_back(parse_like(grid.like));
  for (const auto& name : grid.presets)
    std::ranges::copy(find_presets("preset", name), std::back_inserter(presets));
  if (presets.empty())
    return chosen.empty() ? std::vector<Preset>{{schemes().front().name, {}}} : chosen;

  for (const Preset& wanted : chosen) {
    if (std::ranges::count(presets, wanted.scheme, &Preset::scheme) != 0) continue;
    throw UsageError(keyed("scheme"), wanted.scheme,
                     fmt::format("{} has no setting for it; leave out one of the two",
                                 keyed(grid.presets.empty() ? "like" : "preset")));
  }
  std::erase_if(presets, [&](const Preset& preset) {
    return !chosen.empty() && std::ranges::count(chosen, preset.scheme, &Preset::scheme) == 0;
  });
  return presets;
}

// A time cost that is meant for a preset's memory-hard schemes may be out of another's range.
ParamsPtr parse_unless_out_of_scale(const Scheme& scheme, const Settings& settings,
                                    bool among_presets, Sweep& sweep) {
  try {
    return scheme.parse(settings);
  } catch (const UsageError& error) {
    if (!among_presets || scheme.has("mcost")) throw;
    if (sweep.left_out.insert(scheme.name).second)
      sweep.notes.push_back(fmt::format("{} is left out: {}", scheme.name, error.message(keyed)));
    return nullptr;
  }
}

Sweep combine(const Grid& grid, const std::vector<Preset>& bases, Purpose purpose) {
  const Axes& axes = grid.axes;
  const std::uint64_t count = count_points(axes, bases.size());
  // An axis that no chosen scheme has stays in, for the scheme to refuse.
  const auto some_scheme_has = [&](const std::string& key) {
    return std::ranges::any_of(
        bases, [&](const Preset& base) { return find_scheme(base.scheme).has(key); });
  };

  const bool names_scheme = !grid.schemes.empty() || !grid.presets.empty() || !grid.like.empty();
  if (!names_scheme && !axes.empty() &&
      std::ranges::none_of(axes, some_scheme_has, &Grid::Axis::key)) {
    std::vector<std::string> names;
    for (const Scheme& scheme : schemes()) {
      if (scheme.has(axes.front().key)) names.push_back(scheme.name);
    }
    throw UsageError(keyed(axes.front().key), axes.front().values.front(),
                     fmt::format("it needs {}, with one of {}", keyed("scheme"), join(names)));
  }
  const bool among_presets = !grid.presets.empty() && some_scheme_has("mcost");

  Sweep sweep;
  std::set<std::string> seen;
  std::set<std::string> roundings;  // as the axis has them
  for (std::uint64_t index = 0; index < count; ++index) {
    for (const Preset& base : bases) {
      const Scheme& scheme = find_scheme(base.scheme);
      Settings settings = scheme.with_own_keys(settings_at(axes, index));
      std::erase_if(settings, [&](const auto& entry) {
        return !scheme.has(entry.first) && some_scheme_has(entry.first);
      });
      for (const auto& [key, value] : base.settings) {
        if (key != "mcost" || !settings.contains(memory_key)) settings.try_emplace(key, value);
      }
      const ParamsPtr params = parse_unless_out_of_scale(scheme, settings, among_presets, sweep);
      if (!params) continue;
      if (purpose == Purpose::gate) scheme.require_costs(settings);
      if (const auto note = rounding_of(settings, *params);
          note && roundings.insert(settings.at(memory_key)).second && roundings.size() == 1)
        sweep.notes.insert(sweep.notes.begin(), *note);
      if (seen.insert(params->describe()).second) sweep.points.push_back(params);
    }
  }
  if (roundings.size() > 1)
    sweep.notes.front() += fmt::format(", and so {} {}", roundings.size() == 2 ? "does" : "do",
                                       counted(roundings.size() - 1, "other size"));
  for (const std::string& name : grid.presets) sweep.notes.push_back(preset_origin(name));
  return sweep;
}

}  // namespace

std::vector<std::string> expand(const std::string& key, std::string_view text) {
  std::vector<std::string> values;
  for (const auto& item : split(text, ',')) {
    if (trimmed(item).empty()) {
      throw UsageError(keyed(key), text, "a value is missing; a list is written as 1,2,4");
    }
    if (item.find("..") == std::string::npos) {
      values.push_back(item);
    } else {
      add_range(key, item, values);
    }
  }
  return values;
}

std::string Grid::any_key() const {
  if (!presets.empty()) return "preset";
  if (!like.empty()) return "like";
  if (!axes.empty()) return axes.front().key;
  return schemes.empty() ? "" : "scheme";
}

Sweep sweep_of(const Grid& grid, Purpose purpose) { return combine(grid, bases_of(grid), purpose); }

Sweep point_of(const Grid& grid) {
  if (!grid.like.empty() && !grid.presets.empty())
    throw UsageError(fmt::format("give either {} or {}, not both", keyed("like"), keyed("preset")));
  const std::vector<Preset> bases = bases_of(grid);
  Sweep sweep = combine(grid, {bases.front()}, Purpose::measuring);
  if (bases.size() > 1) {
    sweep.notes.push_back(fmt::format("the preset has {} settings; this is the first: {}",
                                      bases.size(), sweep.points.front()->describe()));
  }
  return sweep;
}

}  // namespace gpubench::commands
