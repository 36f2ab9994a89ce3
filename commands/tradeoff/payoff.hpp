#pragma once

#include <optional>
#include <span>

#include "measure/ceiling/cards.hpp"
#include "measure/records/tradeoff_record.hpp"

namespace gpubench::tradeoff {

// A card that an attack is held against.
struct Target {
  std::string id;
  Card card;
  std::optional<Probes> probes{};
  std::uint64_t memory_cap = unlimited;
};

// Compares the card's ceiling for the honest hash with that for the best of these ways to run one
// attack.
Payoff payoff_on(const Target& target, const Params& params, std::span<const Saving> ways);

}  // namespace gpubench::tradeoff
