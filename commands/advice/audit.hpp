// Parameter sets against rules, from the sums alone: nothing is hashed or timed.
#pragma once

#include "commands/advice/policy.hpp"
#include "measure/ceiling/cards.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/files/inventory.hpp"

namespace gpubench::advice {

struct Rules {
  Card card{};
  Policy policy{};
  double attacker_below = 0;  // for the ceiling on the card; 0 for none
};

enum class Verdict : std::uint8_t { passes, fails, unlisted, not_modelled };

struct Finding {
  Inventory::Group group{};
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
  // The change's instructions over today's. Nothing across schemes, whose instructions differ.
  [[nodiscard]] std::optional<double> work_ratio() const;
};

struct Audit {
  Rules rules{};
  std::vector<Finding> findings{};  // the failures first, and then by falling count
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t locked = 0;
};

Audit audit(const Inventory& inventory, const Rules& rules);

}  // namespace gpubench::advice
