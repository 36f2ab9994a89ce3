#include "advice/audit.hpp"

#include <algorithm>

#include "advice/minimums.hpp"
#include "ceiling/ceiling.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::advice {
namespace {

double ceiling_for(const Rules& rules, const Params& params) {
  return best_attack(rules.card, params, {}, unlimited).ceiling.hashes_per_second;
}

bool passes_all(const Rules& rules, const Params& params) {
  return (rules.policy.empty() || reaches_one_of(params, rules.minimums).value_or(false)) &&
         (rules.attacker_below == 0 || ceiling_for(rules, params) < rules.attacker_below);
}

// The two costs that a change may raise. Memory goes by bytes, which round to a valid mcost.
struct Costs {
  std::uint64_t memory_bytes;
  std::uint64_t time;
};

Costs costs_of(const Params& params) {
  return {params.memory_bytes(), params.count(params.scheme().time.key).value_or(0)};
}

// Null if the scheme has no such setting.
ParamsPtr with_costs(const Params& params, const Costs& costs) {
  const Scheme& scheme = params.scheme();
  Settings settings;
  const bool resizes = costs.memory_bytes != params.memory_bytes();
  for (const Field& field : resizes ? params.family_fields() : params.fields())
    settings[field.key] = field.text();
  if (resizes) settings["memory"] = std::to_string(costs.memory_bytes) + "B";
  settings[scheme.time.key] = std::to_string(costs.time);
  try {
    return scheme.parse(settings);
  } catch (const UsageError&) {
    return nullptr;
  }
}

// The least rise of one cost that passes, or null.
ParamsPtr least_rise(const Rules& rules, const Params& params, Costs costs,
                     std::uint64_t Costs::* raised) {
  const auto is_too_low = [&](std::uint64_t value) {
    costs.*raised = value;
    const ParamsPtr tried = with_costs(params, costs);
    return tried && !passes_all(rules, *tried);
  };
  std::uint64_t low = costs.*raised;
  std::uint64_t high = low;
  while (is_too_low(high)) high = 2 * (low = high) + 1;
  while (high - low > 1) {
    const std::uint64_t middle = low + (high - low) / 2;
    (is_too_low(middle) ? low : high) = middle;
  }
  costs.*raised = high;
  return with_costs(params, costs);
}

// Neither cost is lowered. Each listed setting is a start too, since it may ask for more of both.
void add_changes(const Rules& rules, const Params& params, std::vector<ParamsPtr>& changes) {
  const Costs own = costs_of(params);
  std::vector starts{own};
  for (const ParamsPtr& least : rules.minimums) {
    if (least->scheme().name != params.scheme().name) continue;
    const Costs listed = costs_of(*least);
    starts.push_back(
        {std::max(own.memory_bytes, listed.memory_bytes), std::max(own.time, listed.time)});
  }
  for (const Costs& start : starts) {
    for (const auto raised : {&Costs::memory_bytes, &Costs::time}) {
      if (ParamsPtr change = least_rise(rules, params, start, raised))
        changes.push_back(std::move(change));
    }
  }
}

// Within the scheme if that can pass, and otherwise from the policy's first setting.
ParamsPtr cheapest_change(const Rules& rules, const Finding& finding) {
  std::vector<ParamsPtr> changes;
  if (finding.group.params && finding.by_policy != Verdict::unlisted)
    add_changes(rules, *finding.group.params, changes);
  if (changes.empty() && !rules.minimums.empty())
    add_changes(rules, *rules.minimums.front(), changes);
  if (changes.empty()) return nullptr;
  return std::ranges::min(changes, {},
                          [](const ParamsPtr& change) { return change->cost().operations; });
}

Finding judge(const Rules& rules, const Inventory::Group& group) {
  Finding finding{.group = group};
  const auto verdict = [](bool passes) { return passes ? Verdict::passes : Verdict::fails; };
  if (!rules.policy.empty()) finding.by_policy = Verdict::not_modelled;
  if (rules.attacker_below != 0) finding.by_rate = Verdict::not_modelled;
  if (group.params) {
    finding.ceiling = ceiling_for(rules, *group.params);
    finding.published = best_published(model_info(rules.card), *group.params);
    const std::optional<bool> reaches = reaches_one_of(*group.params, rules.minimums);
    if (finding.by_policy) finding.by_policy = reaches ? verdict(*reaches) : Verdict::unlisted;
    if (finding.by_rate) finding.by_rate = verdict(finding.ceiling < rules.attacker_below);
  }
  if (!finding.passes()) finding.change = cheapest_change(rules, finding);
  return finding;
}

}  // namespace

std::optional<double> Finding::work_ratio() const {
  if (!change || !group.params || change->scheme().name != group.params->scheme().name) return {};
  return change->cost().operations / group.params->cost().operations;
}

Audit audit(const Inventory& inventory, const Rules& rules) {
  Audit all{.rules = rules, .locked = inventory.locked};
  for (const Inventory::Group& group : inventory.groups) {
    const Finding& finding = all.findings.emplace_back(judge(rules, group));
    (finding.passes() ? all.passed : all.failed) += group.count;
  }
  std::ranges::stable_sort(all.findings, std::greater{}, [](const Finding& finding) {
    return std::pair(!finding.passes(), finding.group.count);
  });
  return all;
}

}  // namespace gpubench::advice
