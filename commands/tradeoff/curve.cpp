#include "commands/tradeoff/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "commands/tradeoff/share.hpp"
#include "core/in_order.hpp"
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
  if (!may_try_least_harm(subject, options) || subject.execute || options.max_work != 0) return {};
  const Params& params = *subject.params;
  const KnownAttacks& known = *params.scheme().attacks;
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

// One size of the hash. The first share that needs it traces it, for all of them.
class SharedAnalysis {
 public:
  SharedAnalysis(const Subject& subject, const TradeoffOptions& options,
                 const std::vector<Target>& targets, const std::stop_token& stop)
      : analysis_(std::async(std::launch::deferred,
                             [=] { return Analysis(subject, options, targets, stop); })) {}

  [[nodiscard]] Finding find(double keep, bool plans = true) const {
    return std::shared_future(analysis_).get().find(keep, plans);  // a copy for each thread
  }

 private:
  std::shared_future<Analysis> analysis_;
};

// Climbs through the smaller sizes for as long as planning is quick.
TradeoffRecord climb(const std::vector<SharedAnalysis>& smaller, const SharedAnalysis& whole,
                     const ParamsPtr& real_size, double keep) {
  if (smaller.empty()) return whole.find(keep).record;
  if (keep == 1) return scaled(smaller.front().find(keep).record, real_size);
  std::vector<TradeoffRecord> rungs;
  bool goes_on = true;
  for (std::size_t i = 1; goes_on && i < smaller.size(); ++i) {
    const auto [record, planning] = smaller[i].find(keep);
    goes_on = is_planned(record) && planning < affordable_planning &&
              record.params->graph_steps() < affordable_steps;
    // Planning grows with the size, so a larger one can pass the cap where a smaller did not.
    if (rungs.empty() || is_found(record)) rungs.push_back(record);
  }
  if (rungs.size() == 1 && is_found(rungs.back()))
    rungs.insert(rungs.begin(), smaller.front().find(keep).record);
  TradeoffRecord estimate = extrapolated(rungs, real_size);
  if (is_planned(estimate) && !goes_on) return estimate;
  // The other strategies are quick, and may do better in a larger hash.
  const TradeoffRecord simulated = whole.find(keep, goes_on).record;
  return is_found(simulated) || !estimate.penalties ? simulated : estimate;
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
  std::stop_source stop;
  const SharedAnalysis whole(subject, options, targets, stop.get_token());
  TradeoffOptions one_input = options;
  one_input.inputs = 1;
  std::vector<SharedAnalysis> smaller;
  for (const ParamsPtr& size : sizes) {
    smaller.emplace_back(Subject{.params = size, .stands_for = subject.params}, one_input, targets,
                         stop.get_token());
  }

  std::vector<TradeoffRecord> records;
  make_in_order(
      shares.size(), width_for(sizes.empty() ? subject : Subject{sizes[1]}),
      [&](std::size_t i) { return climb(smaller, whole, subject.params, shares[i]); },
      [&](TradeoffRecord record) {
        record.options.inputs = options.inputs;
        records.push_back(std::move(record));
        return true;
      },
      [&] {
        try {
          starting(shares[records.size()]);
        } catch (...) {
          stop.request_stop();  // before the threads are waited for
          throw;
        }
      });
  make_monotone(records);
  return records;
}

}  // namespace gpubench::tradeoff
