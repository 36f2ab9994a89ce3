#include "commands/tradeoff/share.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench::tradeoff {
namespace {

double number_or_nan(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() && value >= 0 ? value : std::nan("");
}

double parse_share(std::string_view text) {
  const std::size_t slash = text.find('/');
  double share = number_or_nan(text);
  if (text.ends_with('%')) share = number_or_nan(text.substr(0, text.size() - 1)) / 100;
  if (slash != std::string_view::npos) {
    share = number_or_nan(text.substr(0, slash)) / number_or_nan(text.substr(slash + 1));
  }
  if (share > 0 && share <= 1) return share;
  throw UsageError(keyed("keep"), text,
                   "a share of the memory must be above 0 and at most 1, as in 3/4, 0.5 or 25%");
}

}  // namespace

std::vector<double> parse_shares(std::string_view text) {
  std::vector<double> shares;
  for (const std::string& word : split(text, ',')) {
    const double share = parse_share(trimmed(word));
    if (std::ranges::find(shares, share) == shares.end()) shares.push_back(share);
  }
  if (shares.empty()) parse_share(text);
  return shares;
}

std::string format_share(double share) {
  if (share == 1) return "1";
  for (int whole = 2; whole <= 1024; ++whole) {
    const double part = std::round(share * whole);
    if (part / whole == share) return fmt::format("{}/{}", part, whole);
  }
  const double scale = std::pow(10, 3 - std::floor(std::log10(std::max(share, 1e-300))));
  return fmt::format("{:.4g}", std::ceil(share * scale * (1 - 1e-15)) / scale);
}

}  // namespace gpubench::tradeoff
