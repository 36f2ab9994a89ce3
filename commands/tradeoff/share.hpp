#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpubench::tradeoff {

// "3/4,0.5,25%", once each. Throws a UsageError for one outside (0, 1].
std::vector<double> parse_shares(std::string_view text);
// As a fraction where a simple one is exact. It parses to no less than `share`.
std::string format_share(double share);

}  // namespace gpubench::tradeoff
