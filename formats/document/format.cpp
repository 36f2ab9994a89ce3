#include "formats/document/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

std::string scientific(double value) {
  return replaced(replaced(replaced(fmt::format("{:.3g}", value), "e+0", "e"), "e+", "e"), "e-0",
                  "e-");
}

std::string number(double value) {
  if (value < 0) return "-" + number(-value);
  return value >= 999.5 && value < 1e15 ? format_number(value) : scientific(value);
}

// In the first of the units, each `step` times the last, that leaves at most three digits.
std::string in_units(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  return scientific(value) + *unit;
}

std::string abbreviated(double value) {
  return value < 999.5e12 ? in_units(value, 1000, {"", "k", "M", "G", "T"}) : scientific(value);
}

std::string fraction(double share) {
  for (int below = 2; below <= 4096 && share > 0 && share < 1; ++below) {
    const double above = std::round(share * below);
    if (std::abs(share * below - above) > 1e-6) continue;
    if (above == 1 || below <= 32) return fmt::format("{}/{}", static_cast<int>(above), below);
  }
  return scientific(share);
}

}  // namespace

std::string escaped_markup(std::string_view text) {
  std::string out = replaced(printable(text), "&", "&amp;");
  out = replaced(replaced(std::move(out), "<", "&lt;"), ">", "&gt;");
  return replaced(replaced(std::move(out), "\"", "&quot;"), "'", "&#39;");
}

std::string format_value(double value, Unit unit) {
  if (value == 0) return "0";
  switch (unit) {
    case Unit::bytes:
      if (value < 0 || value > 0x1p63) return number(value) + " B";
      return format_size(static_cast<std::uint64_t>(std::round(value)));
    case Unit::seconds:
      return value < 3600 && value >= 1 ? number(value) + " s" : format_duration(value);
    case Unit::rate:
      return abbreviated(value);
    case Unit::ratio:
      return (value < 99'999.5 ? number(value) : abbreviated(value)) + "×";
    case Unit::share:
      return fraction(value);
    case Unit::number:
      break;
  }
  return number(value);
}

std::string format_rough_size(double bytes) {
  return in_units(bytes, 1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"});
}

std::string format_duration(double seconds) {
  constexpr double day = 86'400;
  constexpr double year = 365.25 * day;
  if (seconds < 0.9995e-6) return number(seconds * 1e9) + " ns";
  if (seconds < 0.9995e-3) return number(seconds * 1e6) + " µs";
  if (seconds < 0.9995) return number(seconds * 1e3) + " ms";
  if (seconds < 120) return number(seconds) + " s";
  if (seconds < 7200) return number(seconds / 60) + " min";
  if (seconds < 2 * day) return number(seconds / 3600) + " h";
  if (seconds < 2 * year) return number(seconds / day) + " days";
  return format_large(seconds / year) + " years";
}

std::string format_dollars(double dollars) {
  if (dollars < 0.01)
    return "$" + (dollars < 1e-4 ? scientific(dollars) : fmt::format("{:.2g}", dollars));
  return dollars < 99.995 ? fmt::format("${:.2f}", dollars) : "$" + format_large(dollars);
}

std::string format_large(double value) {
  if (value < 999.5 || value >= 999.5e12) return scientific(value);
  if (value < 999'500) {
    const double step = std::pow(10, std::floor(std::log10(value)) - 2);
    return format_number(std::round(value / step) * step);
  }
  return in_units(value, 1000, {"", "", " million", " billion", " trillion"});
}

std::string_view name_of(Origin origin) {
  constexpr std::array names{"measured", "modelled", "imported", "published", "simulated"};
  return names.at(static_cast<std::size_t>(origin));
}

std::string bounded(Origin origin, const std::string& value, bool inverse) {
  return ((origin == Origin::modelled) != inverse ? "≤ " : "≥ ") + value;
}

}  // namespace gpubench
