// Parameter sets against rules, from the sums alone: nothing is hashed or timed.
#pragma once

#include "commands/advice/breach.hpp"
#include "commands/advice/policy.hpp"
#include "measure/ceiling/cards.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/files/results.hpp"
#include "measure/records/stored/inventory.hpp"

namespace gpubench::advice {

struct Rules {
  Card card{};
  Policy policy{};
  double attacker_below = 0;  // for the ceiling on the card; 0 for none
  Rents rents{};
};

enum class Verdict : std::uint8_t { passes, fails, unlisted, not_modelled, too_costly };

struct Finding {
  StoredSet group{};
  std::optional<GuessCost> cost{};
  double ceiling = 0;
  std::optional<PublishedRate> published{};
  std::optional<Verdict> by_policy{};  // nothing for a rule that was not given
  std::optional<Verdict> by_rate{};
  // Of the changes that pass every rule and are no weaker than today's set, that which asks the
  // fewest instructions of a login.
  ParamsPtr change{};
  // For a scheme that the policy does not list: its least set that is as strong as the policy.
  ParamsPtr as_strong{};

  [[nodiscard]] bool passes() const {
    return by_policy.value_or(Verdict::passes) == Verdict::passes &&
           by_rate.value_or(Verdict::passes) == Verdict::passes;
  }
  [[nodiscard]] std::optional<double> dollars_for_all() const {
    return advice::dollars_for_all(group, cost);
  }
  // The change's instructions over today's. Nothing across schemes, whose instructions differ.
  [[nodiscard]] std::optional<double> work_ratio() const;
};

struct Audit {
  Rules rules{};
  std::vector<Finding> findings{};  // the failures first, and then by falling count
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t locked = 0;
  bool has_only_accounts = true;
  std::uint64_t unpriced = 0;
  double dollars_for_all = 0;  // of one guess at every other account

  // Whether each of its accounts costs under a tenth of the mean.
  [[nodiscard]] bool is_cheap(const Finding& finding) const;
};

Audit audit(const Inventory& inventory, const Rules& rules);
// With the verdicts that `check` gave, and these prices.
Audit audit(const Results& results, const Rents& rents);

}  // namespace gpubench::advice
