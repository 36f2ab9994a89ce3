#include "commands/tradeoff/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "commands/tradeoff/in_order.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::tradeoff {
namespace {

// A size is doubled while it took less planning than this, which is a few seconds, and while the
// planner's tables stay small.
constexpr std::uint64_t affordable_planning = 14'000'000;
constexpr double affordable_steps = 1U << 18U;
// One input's penalty strays from the mean by about a tenth.
constexpr double settled_ratio = 1.25;

// The hash at a half of its size, a quarter and so on, down to one below what its scheme always
// simulates. The smallest is first. None if it must be simulated as it is.
std::vector<ParamsPtr> smaller_sizes(const Subject& subject, const TradeoffOptions& options) {
  if (!subject.graph.empty() || subject.execute || options.max_work != 0) return {};
  const Params& params = *subject.params;
  const KnownAttacks& known = *params.scheme().attacks;
  if (!may_try_least_harm(subject, options)) return {};
  std::vector<ParamsPtr> sizes{subject.params};
  const auto halve = [&] {
    const ParamsPtr half = params.at_costs(params.count(params.scheme().time.key).value_or(0),
                                           sizes.front()->memory_bytes() / 2);
    if (half->swept_cost() == sizes.front()->swept_cost()) return false;
    sizes.insert(sizes.begin(), half);
    return true;
  };
  while (sizes.front()->swept_cost() > known.simulated_mcost && halve()) {
  }
  if (sizes.size() == 1 || !halve()) return {};
  sizes.pop_back();
  return sizes;
}

bool is_found(const TradeoffRecord& record) {
  return record.penalties && !record.penalties->more_than;
}

bool is_planned(const TradeoffRecord& record) {
  return is_found(record) && record.penalties->strategy == least_harm;
}

void add_reason(TradeoffRecord& record, const std::string& reason) {
  record.reason += (record.reason.empty() ? "" : "; ") + reason;
}

TradeoffRecord scaled(TradeoffRecord record, const ParamsPtr& real_size) {
  const double steps = real_size->graph_steps() / record.params->graph_steps();
  const double bytes = real(real_size->memory_bytes()) / real(record.params->memory_bytes());
  record.params = real_size;
  record.nodes = static_cast<std::uint64_t>(real(record.nodes) * steps);
  if (auto& penalties = record.penalties) {
    penalties->steps *= steps;
    penalties->honest_steps *= steps;
    penalties->attack_bytes = static_cast<std::uint64_t>(real(penalties->attack_bytes) * bytes);
  }
  return record;
}

// The last of `rungs` stands for the real hash, and the others show how far that can be trusted.
TradeoffRecord extrapolated(const std::vector<TradeoffRecord>& rungs, const ParamsPtr& real_size) {
  TradeoffRecord record = scaled(rungs.back(), real_size);
  if (!record.penalties) return record;
  Penalties& penalties = *record.penalties;
  std::vector<std::string> figures;
  for (const TradeoffRecord& rung : rungs) {
    if (!rung.penalties) continue;
    const Rung& added = penalties.extrapolated_from.emplace_back(
        rung.params->swept_cost(), rung.penalties->computation, rung.penalties->more_than);
    figures.push_back(fmt::format("{} at {}",
                                  added.more_than ? "no attack" : format_number(added.computation),
                                  format_size(rung.params->memory_bytes())));
  }
  add_reason(record, "extrapolated from " + join(figures));
  if (!is_found(record)) return record;
  const TradeoffRecord& before = rungs.at(rungs.size() - 2);
  const double ratio = is_found(before) ? penalties.computation / before.penalties->computation : 0;
  record.reason += ratio > settled_ratio       ? ", which is still rising, so it may cost more"
                   : ratio < 1 / settled_ratio ? ", which is still falling, so it may cost less"
                                               : ", which has settled";
  return record;
}

struct Climb {
  TradeoffRecord record;
  bool reaches_real_size;
};

// Through the smaller sizes, with one input each, for as long as planning is quick.
Climb climb(const Subject& subject, const TradeoffOptions& asked,
            const std::vector<Target>& targets, const std::vector<ParamsPtr>& sizes, double keep) {
  TradeoffOptions options = asked;
  options.inputs = 1;
  const auto at = [&](const ParamsPtr& size) {
    Finding finding =
        Analysis({.params = size, .stands_for = subject.params}, options, targets).find(keep);
    finding.record.options = asked;
    return finding;
  };
  if (keep == 1) return {scaled(at(sizes.front()).record, subject.params), false};
  std::vector<TradeoffRecord> rungs;
  bool goes_on = true;
  for (std::size_t i = 1; goes_on && i < sizes.size(); ++i) {
    const auto [record, planning] = at(sizes[i]);
    goes_on = is_planned(record) && planning < affordable_planning &&
              sizes[i]->graph_steps() < affordable_steps;
    // Planning grows with the size, so a larger one can pass the cap where a smaller did not.
    if (rungs.empty() || is_found(record)) rungs.push_back(record);
  }
  if (rungs.size() == 1 && is_found(rungs.back()))
    rungs.insert(rungs.begin(), at(sizes.front()).record);
  return {extrapolated(rungs, subject.params), goes_on};
}

// An attack that fits one share fits every greater one, and one that fits none fits no smaller.
void make_monotone(std::vector<TradeoffRecord>& records) {
  const std::vector<TradeoffRecord> found = records;
  for (TradeoffRecord& record : records) {
    const double keep = record.keep;
    for (const TradeoffRecord& other : found) {
      if (!record.penalties || other.keep >= keep || !is_found(other)) continue;
      if (is_found(record) && record.penalties->computation <= other.penalties->computation)
        continue;
      record = other;
      record.keep = keep;
      add_reason(record, "this is the attack on " + format_share(other.keep));
    }
  }
  for (TradeoffRecord& record : records) {
    for (const TradeoffRecord& other : records) {
      if (!record.penalties || is_found(record) || !other.penalties || other.keep <= record.keep)
        continue;
      Penalties& stopped = *record.penalties;
      stopped.computation = std::max(stopped.computation, other.penalties->computation);
      stopped.steps = stopped.computation * stopped.honest_steps;
    }
  }
}

}  // namespace

std::string_view usual_shares(const Subject& subject) {
  return subject.graph.empty() ? subject.params->scheme().attacks->shares : KnownAttacks{}.shares;
}

std::vector<TradeoffRecord> curve(const Subject& subject, const TradeoffOptions& options,
                                  const std::vector<Target>& targets,
                                  const std::vector<double>& shares,
                                  const std::function<void(double)>& starting) {
  const std::vector<ParamsPtr> sizes = smaller_sizes(subject, options);
  std::optional<Analysis> real_size;
  std::once_flag traced;
  const auto at_real_size = [&](double keep, bool plans) {
    std::call_once(traced, [&] { real_size.emplace(subject, options, targets); });
    return real_size->find(keep, plans).record;
  };
  const auto record_at = [&](std::size_t i) {
    if (sizes.empty()) return at_real_size(shares[i], true);
    const auto [smaller, reaches] = climb(subject, options, targets, sizes, shares[i]);
    if (shares[i] == 1 || (is_planned(smaller) && !reaches)) return smaller;
    // The other strategies are quick, and may do better in a larger hash.
    const TradeoffRecord real = at_real_size(shares[i], reaches);
    return is_found(real) || !smaller.penalties ? real : smaller;
  };
  std::vector<TradeoffRecord> records;
  starting(shares.front());
  make_in_order(shares.size(), width_for(sizes.empty() ? subject : Subject{sizes[1]}), record_at,
                [&](TradeoffRecord record) {
                  records.push_back(std::move(record));
                  if (records.size() < shares.size()) starting(shares[records.size()]);
                  return true;
                });
  make_monotone(records);
  return records;
}

}  // namespace gpubench::tradeoff
