#include "formats/input/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "formats/input/text.hpp"

namespace gpubench {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

// A cell under each of the two conventions. Many cells mean the same in both.
struct Readings {
  std::optional<double> with_point{};
  std::optional<double> with_comma{};
  std::string unit{};
};

// The digits of "1,234,567", or of India's "12,34,567"; nothing if the groups are uneven.
std::optional<std::string> ungrouped(std::string_view whole) {
  const std::size_t first = whole.find_first_not_of(digits);
  if (first == nowhere) return std::string(whole);
  if (first == 0 || first > 3 || whole.front() == '0') return {};
  const std::vector<std::string> groups = split(whole, whole[first]);
  const auto fits = [&](const std::string& group) {
    return group.size() == 3 || (group.size() == 2 && first < 3 && whole[first] == ',');
  };
  if (groups.back().size() != 3 || !std::all_of(groups.begin() + 1, groups.end(), fits)) return {};
  return join(groups, "");
}

std::optional<double> read_with(char mark, std::string_view mantissa, std::string_view exponent) {
  const std::size_t at = mantissa.find(mark);
  std::optional<std::string> plain = ungrouped(mantissa.substr(0, at));
  if (!plain) return {};
  if (at != nowhere) plain->append(".").append(mantissa.substr(at + 1));
  plain->append(exponent);
  double number = 0;
  const std::string_view text = *plain;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return {};
  return number;
}

Readings readings_of(std::string_view cell) {
  constexpr std::size_t longest = 100;
  if (cell.size() > longest) return {};
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  for (const char* swiss : {"’", "\u0092"}) text = replaced(std::move(text), swiss, "'");
  const std::string_view view = text;
  const std::string_view mantissa =
      trimmed(view.substr(0, view.find_first_not_of("0123456789.,'_ ")));
  std::string_view rest = view.substr(mantissa.size());
  std::string_view exponent;
  if (rest.size() > 1 && (rest[0] == 'e' || rest[0] == 'E')) {
    exponent =
        rest.substr(0, rest.find_first_not_of(digits, rest[1] == '+' || rest[1] == '-' ? 2 : 1));
    rest.remove_prefix(exponent.size());
  }
  Readings readings{.with_point = read_with('.', mantissa, exponent),
                    .with_comma = read_with(',', mantissa, exponent),
                    .unit = std::string(trimmed(rest))};
  // Nobody groups the digits before an exponent.
  if (!exponent.empty() && readings.with_point && readings.with_comma) {
    readings.with_point = readings.with_comma =
        std::min(*readings.with_point, *readings.with_comma);
  }
  return readings;
}

}  // namespace

DecimalMark mark_shown_by(std::string_view cell) {
  if (cell.find_first_of(".,") == nowhere) return DecimalMark::unknown;
  const Readings readings = readings_of(cell);
  if (readings.with_point.has_value() == readings.with_comma.has_value())
    return DecimalMark::unknown;
  return readings.with_point ? DecimalMark::point : DecimalMark::comma;
}

std::optional<Amount> read_quantity(std::string_view cell, DecimalMark mark, bool whole) {
  const auto [point, comma, unit] = readings_of(cell);
  if (!point && !comma) return {};
  if (!point || !comma || *point == *comma) return Amount{point ? *point : *comma, unit};
  if (mark == DecimalMark::comma) return Amount{*comma, unit};
  if (mark == DecimalMark::point ||
      (mark == DecimalMark::likely_point && (whole || *point < *comma))) {
    return Amount{*point, unit};
  }
  const auto [small, large] = std::minmax(*point, *comma);
  if (whole && small != std::floor(small)) return Amount{large, unit};
  throw UsageError(
      fmt::format("{} could mean {} or {}; write {} or {}", in_quotes(cell), small, large,
                  whole ? fmt::format("{}", small) : fmt::format("{:.4f}", small), large));
}

}  // namespace gpubench
