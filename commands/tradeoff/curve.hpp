#pragma once

#include <functional>
#include <vector>

#include "commands/tradeoff/analysis.hpp"

namespace gpubench::tradeoff {

// Those that show this subject's curve, as `parse_shares` takes them.
std::string_view usual_shares(const Subject& subject);

// A record for each share, in their order. No share costs more than a smaller one. `starting` is
// told of the share that is awaited, on this thread, and again once a second. If it throws, the
// work stops and the exception passes on.
std::vector<TradeoffRecord> curve(const Subject& subject, const TradeoffOptions& options,
                                  const std::vector<Target>& targets,
                                  const std::vector<double>& shares,
                                  const std::function<void(double)>& starting);

}  // namespace gpubench::tradeoff
