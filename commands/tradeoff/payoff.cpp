#include "commands/tradeoff/payoff.hpp"

#include <algorithm>

#include "measure/ceiling/ceiling.hpp"

namespace gpubench::tradeoff {

Payoff payoff_on(const Target& target, const Params& params, std::span<const Saving> ways) {
  // A smaller gain is within the noise of a few inputs.
  constexpr double least_gain = 1.01;
  const auto ceiling_for = [&](const Cost& cost) {
    const bool fits =
        real(cost.memory_bytes) <= std::min(target.card.memory_bytes, real(target.memory_cap));
    return fits ? ceiling_of(target.card, cost, target.probes, target.memory_cap)
                : Ceiling{.limited_by = "capacity"};
  };
  const Ceiling honest = ceiling_for(params.cost());
  Ceiling best = ways.empty() ? honest : ceiling_for(params.cost_with(ways.front()));
  for (const Saving& way : ways) {
    const Ceiling ceiling = ceiling_for(params.cost_with(way));
    if (ceiling.hashes_per_second > best.hashes_per_second) best = ceiling;
  }
  return {.device = target.id,
          .name = target.card.name,
          .pays = best.hashes_per_second > least_gain * honest.hashes_per_second,
          .honest_hashes_per_second = honest.hashes_per_second,
          .hashes_per_second = best.hashes_per_second,
          .honest_in_flight = honest.in_flight,
          .in_flight = best.in_flight,
          .limited_by = best.limited_by};
}

}  // namespace gpubench::tradeoff
