#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/document/figure.hpp"

// Numbers and markup as every format shows them.
namespace gpubench {

// Printable, and safe in the text or an attribute of HTML or XML.
std::string escaped_markup(std::string_view text);

std::string format_value(double value, Unit unit);
// To three digits, for a size that is an estimate.
std::string format_rough_size(double bytes);
// From nanoseconds to years.
std::string format_duration(double seconds);
std::string format_dollars(double dollars);
// Three significant digits, in words from a million on.
std::string format_large(double value);

std::string_view name_of(Origin origin);

// A measured or imported rate is a lower bound on an attacker's, and a ceiling an upper one.
// `inverse` is for what falls as the rate rises, such as a time or a cost.
std::string bounded(Origin origin, const std::string& value, bool inverse = false);

}  // namespace gpubench
