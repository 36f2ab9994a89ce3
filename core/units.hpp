#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpubench {

// No size may pass this, so sums and roundings of a few sizes cannot overflow.
inline constexpr std::uint64_t max_size_bytes = std::uint64_t{1} << 60U;

// Their base units are bytes, seconds, and events a second.
enum class Dimension : std::uint8_t { size, time, rate };

// A unit in the base unit, however it is spelt: "MiB", "µs", "kH/s". Flags and files share them.
std::optional<double> parse_unit(Dimension dimension, std::string_view unit);

// Each parser throws a UsageError that names `subject`, the text and what would be valid.
std::uint64_t parse_count(std::string_view subject, std::string_view text, std::uint64_t least,
                          std::uint64_t most);
std::uint64_t parse_size(std::string_view subject, std::string_view text);
double parse_seconds(std::string_view subject, std::string_view text);
// Events a second, from "40/s" or "600/min".
double parse_rate(std::string_view subject, std::string_view text);
// From "4", "0.5", or thousandths as Kubernetes writes them: "500m".
double parse_cores(std::string_view subject, std::string_view text, std::uint64_t most);
// From "99.9" or "99.9%".
double parse_percent(std::string_view subject, std::string_view text, double least, double most);

std::string format_size(std::uint64_t bytes);
std::string format_seconds(double seconds);
// Three significant digits, or a whole number with thousands separators.
std::string format_number(double value);

}  // namespace gpubench
