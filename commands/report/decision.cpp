#include "commands/report/decision.hpp"

#include <algorithm>

namespace gpubench::report {

const advice::AdvisedSet* decided_choice(const advice::Answer& answer, const Rents& rents) {
  if (answer.missing != 0 || answer.choices.empty()) return nullptr;
  double most_rented = 0;
  double most_custom = 0;
  for (const advice::AdvisedSet& choice : answer.choices) {
    const GuessCost cost = rents.cheapest(*choice.defender.params);
    most_rented = std::max(most_rented, cost.dollars());
    most_custom = std::max(most_custom, cost.custom_dollars);
  }
  return &*std::ranges::min_element(answer.choices, {}, [&](const advice::AdvisedSet& choice) {
    const bool is_listed = choice.advice.minimums && choice.advice.minimums->meets_owasp == true;
    const GuessCost cost = rents.cheapest(*choice.defender.params);
    return std::pair(
        answer.budget.policy == "owasp" && !is_listed,
        answer.budget.attacker_below > 0
            ? choice.core_seconds()
            : std::max(most_rented / cost.dollars(), most_custom / cost.custom_dollars));
  });
}

}  // namespace gpubench::report
