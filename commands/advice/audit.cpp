#include "commands/advice/audit.hpp"

#include <algorithm>
#include <functional>

#include "commands/advice/family.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "measure/ceiling/ceiling.hpp"

namespace gpubench::advice {
namespace {

double ceiling_for(const Rules& rules, const Params& params) {
  return best_attack(rules.card, params, {}, unlimited).ceiling.hashes_per_second;
}

using Suffices = std::function<bool(const Params&)>;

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
  if (!Policy::flaw_of(params).empty()) settings.erase("outlen");
  try {
    return scheme.parse(settings);
  } catch (const UsageError&) {
    return nullptr;
  }
}

// The least rise of one cost that suffices, or null.
ParamsPtr least_rise(const Suffices& suffices, const Params& params, Costs costs,
                     std::uint64_t Costs::* raised) {
  costs.*raised = first_where(costs.*raised, max_size_bytes, [&](std::uint64_t value) {
    Costs tried_costs = costs;
    tried_costs.*raised = value;
    const ParamsPtr tried = with_costs(params, tried_costs);
    return !tried || suffices(*tried);
  });
  ParamsPtr found = with_costs(params, costs);
  return found && suffices(*found) ? found : nullptr;
}

// Neither cost is lowered. Each listed setting is a start too, since it may ask for more of both.
ParamsPtr cheapest_from(const Params& params, const Policy& policy, const Suffices& suffices) {
  const Costs own = costs_of(params);
  std::vector starts{own};
  for (const ParamsPtr& least : policy.minimums) {
    if (least->scheme().name != params.scheme().name) continue;
    const Costs listed = costs_of(*least);
    starts.push_back(
        {std::max(own.memory_bytes, listed.memory_bytes), std::max(own.time, listed.time)});
  }
  ParamsPtr cheapest;
  for (const Costs& start : starts) {
    for (const auto raised : {&Costs::memory_bytes, &Costs::time}) {
      const ParamsPtr change = least_rise(suffices, params, start, raised);
      if (!change || policy.is_exceeded_by(*change)) continue;
      if (!cheapest || change->cost().operations < cheapest->cost().operations) cheapest = change;
    }
  }
  return cheapest;
}

void add_changes(const Rules& rules, Finding& finding) {
  if (finding.group.cost_unknown || finding.by_policy == Verdict::too_costly) return;
  const ParamsPtr& today = finding.group.params;
  const auto ceiling = [&](const Params& params) { return ceiling_for(rules, params); };
  const Suffices keeps_memory = [&](const Params& params) {
    return !today || params.costly_bytes() >= today->costly_bytes();
  };
  const Suffices suffices = [&](const Params& params) {
    return keeps_memory(params) && rules.policy.is_matched_by(params, ceiling) &&
           (!today || ceiling(params) <= finding.ceiling) &&
           (today || !finding.cost ||
            rules.rents.cheapest(params).dollars() >= finding.cost->dollars()) &&
           (rules.attacker_below == 0 || ceiling(params) < rules.attacker_below);
  };
  if (today && finding.by_policy == Verdict::unlisted) {
    // A system that has only this scheme most often lets only its memory be set.
    finding.as_strong = least_rise(suffices, *today, costs_of(*today), &Costs::memory_bytes);
    if (!finding.as_strong) finding.as_strong = cheapest_from(*today, rules.policy, suffices);
  } else if (today) {
    finding.change = cheapest_from(*today, rules.policy, suffices);
  }
  for (const ParamsPtr& least : rules.policy.minimums) {
    if (finding.change) break;
    // With today's memory, more passes make up for the rest: a server may have no more memory.
    const ParamsPtr start =
        least_rise(keeps_memory, *least, costs_of(*least), &Costs::memory_bytes);
    if (start) finding.change = least_rise(suffices, *start, costs_of(*start), &Costs::time);
    if (finding.change && rules.policy.is_exceeded_by(*finding.change)) finding.change = nullptr;
  }
}

// A published rate may be far below an attacker's, so it can fail a rule but never pass one.
void judge_legacy(const Rules& rules, Finding& finding) {
  const StoredSet& set = finding.group;
  const Policy& policy = rules.policy;
  finding.published = legacy_rate(rules.card.id, set.unmodelled, set.rounds);
  if (finding.by_rate && finding.published &&
      finding.published->hashes_per_second >= rules.attacker_below)
    finding.by_rate = Verdict::fails;
  if (!finding.by_policy || !finding.cost) return;
  finding.by_policy = Verdict::unlisted;
  const auto least = policy.least_rounds.find(set.unmodelled);
  if (least == policy.least_rounds.end()) return;
  finding.by_policy = set.rounds > limit_for(policy.most.at(set.unmodelled), "tcost", unlimited)
                          ? Verdict::too_costly
                      : set.rounds < least->second || !set.flaw.empty() ||
                              finding.cost->dollars() < policy.least_dollars
                          ? Verdict::fails
                      : policy.least_dollars > 0 ? Verdict::not_modelled
                                                 : Verdict::passes;
}

Finding judge(const Rules& rules, const StoredSet& group) {
  Finding finding{.group = group, .cost = guess_cost(group, rules.rents)};
  std::string& flaw = finding.group.flaw;
  const auto verdict = [&](bool passes) {
    return passes && flaw.empty() ? Verdict::passes : Verdict::fails;
  };
  if (!rules.policy.is_none()) finding.by_policy = Verdict::not_modelled;
  if (rules.attacker_below != 0) finding.by_rate = Verdict::not_modelled;
  if (group.params) {
    if (const std::string own = Policy::flaw_of(*group.params);
        !own.empty() && flaw.find(own) == std::string::npos)
      flaw += flaw.empty() ? own : " and " + own;
    finding.ceiling = ceiling_for(rules, *group.params);
    finding.published = best_published(model_info(rules.card), *group.params);
    const std::optional<bool> reaches = rules.policy.is_reached_by(*group.params);
    if (finding.by_policy) finding.by_policy = reaches ? verdict(*reaches) : Verdict::unlisted;
    if (rules.policy.is_exceeded_by(*group.params)) finding.by_policy = Verdict::too_costly;
    if (finding.by_rate) finding.by_rate = verdict(finding.ceiling < rules.attacker_below);
  } else {
    judge_legacy(rules, finding);
  }
  if (!finding.passes()) add_changes(rules, finding);
  return finding;
}

Audit summed(Audit all) {
  for (const Finding& finding : all.findings) {
    (finding.passes() ? all.passed : all.failed) += finding.group.count;
    all.dollars_for_all += finding.dollars_for_all().value_or(0);
    if (!finding.dollars_for_all()) all.unpriced += finding.group.count;
  }
  std::ranges::stable_sort(all.findings, std::greater{}, [](const Finding& finding) {
    return std::pair(!finding.passes(), finding.group.count);
  });
  return all;
}

}  // namespace

std::optional<double> Finding::work_ratio() const {
  if (!change || !group.params || change->scheme().name != group.params->scheme().name) return {};
  return change->cost().operations / group.params->cost().operations;
}

bool Audit::is_cheap(const Finding& finding) const {
  const std::optional<double> dollars = finding.dollars_for_all();
  return dollars && *dollars / real(finding.group.count) <
                        dollars_for_all / real(passed + failed - unpriced) / 10;
}

Audit audit(const Inventory& inventory, const Rules& rules) {
  Audit all{.rules = rules,
            .locked = inventory.without_hash,
            .has_only_accounts = inventory.has_only_accounts};
  for (const StoredSet& group : inventory.groups) all.findings.push_back(judge(rules, group));
  return summed(std::move(all));
}

Audit audit(const Results& results, const Rents& rents) {
  Audit all{.locked = results.without_hash};
  for (const auto& [set, passed] : results.checked) {
    all.findings.push_back({.group = set,
                            .cost = guess_cost(set, rents),
                            .by_policy = passed ? Verdict::passes : Verdict::fails});
  }
  return summed(std::move(all));
}

}  // namespace gpubench::advice
