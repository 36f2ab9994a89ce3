#include "commands/advice/minimums.hpp"

#include <algorithm>

#include "commands/advice/policy.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench::advice {
namespace {

// Zero if one hash does not fit the card.
double ceiling_on(const Card& card, const ParamsPtr& params) {
  const Record record = model_record(card, params, {});
  return record.figures ? record.figures->rate.median : 0;
}

// The rule's own sum is bandwidth over plain traffic. With more, OWASP's settings would fail it.
// S-boxes stay on chip all the same, as that is where any attacker keeps them.
double plain_ceiling_on(const Card& whole, const Params& params) {
  Card card = whole;
  card.cache_bytes = card.shared_bytes_per_unit = 0;
  card.register_bytes_per_unit = card.l1_bytes_per_unit = 0;
  double best = 0;
  for (Cost& attack : params.attacks()) {
    if (real(attack.memory_bytes) > card.memory_bytes) continue;
    attack.spared_bytes = 0;
    const double lookups = ceiling_of(whole, attack).lookups;
    attack.lookups = {};
    const double plain = ceiling_of(card, attack).hashes_per_second;
    best = std::max(best, lookups > 0 ? std::min(plain, lookups) : plain);
  }
  return best;
}

}  // namespace

Minimums judge_minimums(const ParamsPtr& params, const std::vector<ParamsPtr>& owasp,
                        Attacker& attacker) {
  // The built-in card of 960 GB/s, whatever the user's catalogue calls by its name.
  const Card& card = built_in_cards().find("rx7900xtx");
  Minimums minimums{.rule_hashes_per_second = plain_ceiling_on(card, *params),
                    .rule_cached_hashes_per_second = ceiling_on(card, params)};

  minimums.meets_owasp = Policy{.minimums = owasp}.is_reached_by(*params);
  if (!owasp.empty())
    minimums.owasp_hashes_per_second = attacker.ceiling(*owasp.front()).hashes_per_second;
  return minimums;
}

}  // namespace gpubench::advice
