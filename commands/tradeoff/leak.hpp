// What a side channel spares an attacker, counted on a hash's graph. docs/tradeoffs.md has the
// model.
#pragma once

#include <functional>

#include "commands/tradeoff/payoff.hpp"
#include "measure/records/leak_record.hpp"

namespace gpubench::tradeoff {

// `leak` is one of LeakRecord's kinds. `on_input` is called before each trace.
LeakRecord price_leak(const ParamsPtr& params, const std::string& leak,
                      const TradeoffOptions& options, std::span<const Target> targets,
                      const std::function<void()>& on_input);

}  // namespace gpubench::tradeoff
