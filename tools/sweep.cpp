#include "tools/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

constexpr const char* memory_key = "memory";

struct Axis {
  std::string key;
  std::vector<std::string> values;
};

std::vector<Setting> all_settings() {
  std::vector<Setting> all{{memory_key, "", "in place of --mcost, with a unit; rounds down"}};
  for (const auto& scheme : schemes()) {
    for (const auto& setting : scheme.settings) {
      if (std::ranges::count(all, setting.key, &Setting::key) == 0) all.push_back(setting);
    }
  }
  return all;
}

void add_range(const std::string& key, std::string_view text, std::vector<std::string>& values) {
  const std::string flag = flag_for(key);
  const bool sizes = key == memory_key;
  const auto refuse = [&](std::string_view why) {
    return UsageError(
        flag, text,
        fmt::format("{}; a range is FIRST..LAST:STEP or FIRST..LAST:xFACTOR, as in {}", why,
                    sizes ? "1MiB..1GiB:x2" : "10..200:10"));
  };
  const auto number = [&](std::string_view part) {
    if (part.empty()) throw refuse("a part is missing");
    return sizes ? parse_size(flag, part) : parse_count(flag, part, 0, max_size_bytes);
  };

  const std::size_t dots = text.find("..");
  const std::size_t colon = text.find(':', dots);
  const std::string_view unstated_step = sizes ? "x2" : "1";
  const std::string_view step_text =
      colon == std::string_view::npos ? unstated_step : text.substr(colon + 1);
  const std::uint64_t first = number(text.substr(0, dots));
  const std::uint64_t last = number(text.substr(0, colon).substr(dots + 2));
  const bool multiplies = step_text.starts_with('x');
  const std::uint64_t step =
      multiplies ? parse_count(flag, step_text.substr(1), 0, max_size_bytes) : number(step_text);
  const auto after = [&](std::uint64_t value) {
    return multiplies ? saturating_product(value, step) : value + step;
  };
  if (first > last) throw refuse("it must not run backwards");
  if (after(first) <= first) throw refuse("each value must be above the one before");

  for (std::uint64_t value = first; value <= last; value = after(value)) {
    if (values.size() >= max_points) {
      throw UsageError(flag, text, fmt::format("a sweep may have at most {} points", max_points));
    }
    values.push_back(fmt::format("{}{}", value, sizes ? "B" : ""));
  }
}

std::vector<Axis> given_axes(const Arguments& arguments, bool lists) {
  std::vector<Axis> axes;
  for (const auto& setting : all_settings()) {
    if (const auto text = arguments.text(flag_for(setting.key))) {
      axes.push_back({setting.key, lists ? expand(setting.key, *text) : std::vector{*text}});
    }
  }
  return axes;
}

std::uint64_t count_points(const std::vector<Axis>& axes, std::uint64_t scheme_count) {
  std::uint64_t count = 1;
  std::vector<std::string> factors;
  for (const auto& [key, values] : axes) {
    count = saturating_product(count, values.size());
    if (values.size() > 1) factors.push_back(fmt::format("{} of {}", values.size(), flag_for(key)));
  }
  if (count <= max_points / scheme_count) return count;
  throw UsageError(fmt::format("too many values ({}): a sweep may have at most {} points",
                               join(factors, " times "), max_points));
}

// The last axis moves fastest.
Settings settings_at(const std::vector<Axis>& axes, std::uint64_t index) {
  Settings settings;
  for (const auto& [key, values] : std::views::reverse(axes)) {
    settings[key] = values[index % values.size()];
    index /= values.size();
  }
  return settings;
}

void note_rounding(const Settings& settings, const Params& params,
                   std::vector<std::string>& notes) {
  constexpr std::size_t most_notes = 8;
  const auto asked = settings.find(memory_key);
  if (asked == settings.end() || notes.size() > most_notes) return;
  if (parse_size("--memory", asked->second) == params.memory_bytes()) return;
  const auto fields = params.fields();
  const std::string note =
      fmt::format("--memory {} rounds down to --mcost {}: {} bytes ({})", asked->second,
                  std::ranges::find(fields, "mcost", &Field::key)->text(), params.memory_bytes(),
                  format_size(params.memory_bytes()));
  if (std::ranges::find(notes, note) != notes.end()) return;
  notes.push_back(notes.size() < most_notes ? note
                                            : "more sizes round down; each result has its own");
}

Sweep parse(const Arguments& arguments, bool lists) {
  const std::string names = arguments.text("--scheme").value_or(schemes().front().name);
  std::vector<const Scheme*> chosen;
  for (const auto& name : lists ? split(names, ',') : std::vector{names}) {
    chosen.push_back(&find_scheme(name));
  }
  const std::vector<Axis> axes = given_axes(arguments, lists);
  const std::uint64_t count = count_points(axes, chosen.size());
  // A flag that no chosen scheme has stays in, for the scheme to refuse.
  const auto some_scheme_has = [&](const std::string& key) {
    return std::ranges::any_of(chosen, [&](const Scheme* scheme) { return scheme->has(key); });
  };

  Sweep sweep;
  std::set<std::string> seen;
  for (const Scheme* scheme : chosen) {
    for (std::uint64_t index = 0; index < count; ++index) {
      Settings settings = settings_at(axes, index);
      std::erase_if(settings, [&](const auto& entry) {
        return !scheme->has(entry.first) && some_scheme_has(entry.first);
      });
      const ParamsPtr params = scheme->parse(settings);
      note_rounding(settings, *params, sweep.notes);
      if (seen.insert(params->describe()).second) sweep.points.push_back(params);
    }
  }
  return sweep;
}

}  // namespace

std::vector<Flag> parameter_flags() {
  const auto flag = [](const Setting& setting, const char* value) {
    const std::string fallback =
        setting.fallback.empty() ? "" : fmt::format(" (default {})", setting.fallback);
    return Flag{.name = flag_for(setting.key),
                .value = value,
                .help = setting.meaning + fallback,
                .group = "Parameters"};
  };
  std::vector<std::string> names;
  for (const auto& scheme : schemes()) names.push_back(scheme.name);
  std::vector<Flag> flags{flag({"scheme", names.front(), "one of: " + join(names)}, "NAME")};
  for (const auto& setting : all_settings()) {
    flags.push_back(flag(setting, setting.key == memory_key ? "SIZE" : "VALUE"));
  }
  return flags;
}

std::vector<std::string> expand(const std::string& key, std::string_view text) {
  std::vector<std::string> values;
  for (const auto& item : split(text, ',')) {
    if (trimmed(item).empty()) {
      throw UsageError(flag_for(key), text, "a value is missing; a list is written as 1,2,4");
    }
    if (item.find("..") == std::string::npos) {
      values.push_back(item);
    } else {
      add_range(key, item, values);
    }
  }
  return values;
}

Sweep parse_sweep(const Arguments& arguments) { return parse(arguments, true); }
Sweep parse_point(const Arguments& arguments) { return parse(arguments, false); }

}  // namespace gpubench
