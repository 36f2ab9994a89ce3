#include "commands/advice/breach.hpp"

#include "core/arithmetic.hpp"
#include "schemes/legacy.hpp"

namespace gpubench::advice {

std::optional<GuessCost> guess_cost(const StoredSet& set, const Rents& rents) {
  return set.params ? rents.cheapest(*set.params) : rents.cheapest(set.unmodelled, set.rounds);
}

std::optional<double> dollars_for_all(const StoredSet& set, const std::optional<GuessCost>& cost) {
  if (set.unmodelled == plain_text || set.unmodelled == no_password) return 0;
  if (!cost) return {};
  return cost->dollars() * (set.is_salted() ? real(set.count) : 1);
}

}  // namespace gpubench::advice
