#include "core/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

using UnitTable = std::map<std::string, double, std::less<>>;

UnitTable spelt(std::initializer_list<std::pair<std::string_view, double>> spellings) {
  UnitTable units;
  for (const auto& [names, factor] : spellings) {
    for (const std::string& name : split(names, ' ')) units[name] = factor;
  }
  return units;
}

std::array<UnitTable, 3> units_by_dimension() {
  const UnitTable sizes = spelt({{"b byte bytes", 1},
                                 {"kib", 0x1p10},
                                 {"mib", 0x1p20},
                                 {"gib", 0x1p30},
                                 {"tib", 0x1p40},
                                 {"kb", 1e3},
                                 {"mb", 1e6},
                                 {"gb", 1e9},
                                 {"tb", 1e12}});
  const UnitTable times = spelt({{"ns", 1e-9},
                                 {"us microseconds", 1e-6},
                                 {"ms msec millis milliseconds", 1e-3},
                                 {"s sec secs second seconds", 1},
                                 {"m min minute minutes", 60},
                                 {"h hour hours", 3600},
                                 {"d day days", 86400}});
  UnitTable rates;
  for (const auto& [prefix, factor] : UnitTable{{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}}) {
    for (const std::string& events : split(" h hash hashes guesses c p", ' ')) {
      for (const auto& [time, seconds] : times)
        rates[prefix + events + "per" + time] = factor / seconds;
    }
  }
  return {sizes, times, rates};
}

// The number that starts the text, and what follows it.
std::optional<std::pair<double, std::string_view>> split_number(std::string_view text) {
  text = trimmed(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end()) return {};
  return {{number, trimmed(text.substr(digits.size()))}};
}

// "1.5 GiB" in the base unit; nothing if the number or the unit is missing or unknown.
std::optional<double> parse_quantity(std::string_view text, Dimension dimension) {
  const auto parts = split_number(text);
  const std::optional<double> unit = parts ? parse_unit(dimension, parts->second) : std::nullopt;
  if (!unit) return {};
  return parts->first * *unit;
}

}  // namespace

std::optional<double> parse_unit(Dimension dimension, std::string_view unit) {
  static const std::array<UnitTable, 3> tables = units_by_dimension();
  const UnitTable& units = tables.at(static_cast<std::size_t>(dimension));
  const auto found = units.find(squashed(unit));
  if (found == units.end()) return {};
  return found->second;
}

std::uint64_t parse_count(std::string_view subject, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  const bool is_power = trimmed(text).starts_with("2^");
  const std::string_view digits = trimmed(text).substr(is_power ? 2 : 0);
  std::uint64_t value = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (is_power && value >= 64) error = std::errc::result_out_of_range;
  if (is_power) value = std::uint64_t{1} << (value % 64);
  if (error == std::errc{} && end == digits.end() && value >= least && value <= most) return value;
  const bool has_suffix = error == std::errc{} && end != digits.end() &&
                          std::isalpha(static_cast<unsigned char>(*end)) != 0;
  std::string valid = fmt::format("must be a whole number from {} to {}", least, most);
  if (has_suffix) valid += ", with no suffix";
  if (has_suffix && subject == keyed("mcost"))
    valid += fmt::format("; for a size, use {0}, as in {0} 256MiB", keyed("memory"));
  throw UsageError(subject, text, valid);
}

std::uint64_t parse_size(std::string_view subject, std::string_view text) {
  const auto bytes = parse_quantity(text, Dimension::size);
  if (!bytes) {
    throw UsageError(
        subject, text,
        "needs a number and a unit (B, KiB, MiB, GiB, TiB, kB, MB, GB or TB), such as 256MiB");
  }
  if (*bytes < 1 || *bytes > real(max_size_bytes)) {
    throw UsageError(subject, text, "must be from 1B to 1048576TiB");
  }
  return static_cast<std::uint64_t>(*bytes);
}

double parse_seconds(std::string_view subject, std::string_view text) {
  const auto seconds = parse_quantity(text, Dimension::time);
  if (!seconds || *seconds <= 0 || !std::isfinite(*seconds)) {
    throw UsageError(subject, text,
                     "needs a number above zero and a unit (us, ms, s, min, h or d), such as 10s");
  }
  return *seconds;
}

double parse_rate(std::string_view subject, std::string_view text) {
  const auto rate = parse_quantity(text, Dimension::rate);
  if (!rate || *rate <= 0) {
    throw UsageError(subject, text,
                     "needs a number above zero and a unit (/s, /min, /h or /d), such as 40/s");
  }
  if (*rate < 1 / 86400.0 || *rate > 1e9) {
    throw UsageError(subject, text, "must be from 1/d to 1000000000/s");
  }
  return *rate;
}

double parse_cores(std::string_view subject, std::string_view text, std::uint64_t most) {
  if (trimmed(text).starts_with("2^")) return real(parse_count(subject, text, 1, most));
  if (const auto parts = split_number(text);
      parts && (parts->second.empty() || parts->second == "m")) {
    const double cores = parts->first / (parts->second.empty() ? 1 : 1000);
    if (cores >= 0.001 && cores <= real(most)) return cores;
  }
  throw UsageError(subject, text,
                   fmt::format("must be from 0.001 to {}, such as 4, 0.5 or 500m", most));
}

double parse_percent(std::string_view subject, std::string_view text, double least, double most) {
  const auto parts = split_number(text);
  if (!parts || (!parts->second.empty() && parts->second != "%") || parts->first < least ||
      parts->first > most) {
    throw UsageError(subject, text, fmt::format("must be a number from {} to {}", least, most));
  }
  return parts->first;
}

std::string format_size(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double value = real(bytes);
  std::size_t unit = 0;
  // What would round to 1024 is 1 of the next unit.
  for (; value >= 1023.5; ++unit) value = std::max(value / 1024, 1.0);
  return fmt::format("{:.4g} {}", value, units.at(unit));
}

std::string format_seconds(double seconds) {
  if (seconds < 1e-3) return format_number(seconds * 1e6) + " us";
  if (seconds < 1) return format_number(seconds * 1e3) + " ms";
  if (seconds < 3600) return format_number(seconds) + " s";
  return format_number(seconds / 3600) + " h";
}

std::string format_number(double value) {
  if (value < 999.5) return fmt::format("{:.3g}", value);
  std::string digits = fmt::format("{:.0f}", value);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

}  // namespace gpubench
