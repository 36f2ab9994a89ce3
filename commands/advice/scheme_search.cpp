#include "commands/advice/scheme_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "commands/advice/minimums.hpp"
#include "commands/advice/queue.hpp"
#include "core/foreign.hpp"
#include "core/units.hpp"
#include "cpu/engine.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench::advice {
namespace {

constexpr std::uint64_t most_lanes = 16;
constexpr std::uint64_t most_runners_up = 2;
// What the records and the next best cost, in hashes.
constexpr double closing_hashes = 60;
// A library may be this much slower than a rough estimate of our own code.
constexpr double rough_error = 4;
constexpr double long_tail = 1.4;
// Another defender's choice gets a fresh run here if it takes at most this much of the allowance.
constexpr double worth_confirming = 1.1;
// A library's runs are short, and so say less about the next minute.
constexpr double library_margin = 1.1;

// Room is left for stacks and for whatever else the host does meanwhile.
HostLimits limits_of(const TestHost& test_host) {
  return {.cores = test_host.environment.host_cores,
          .memory_bytes = test_host.free_memory.bytes / 5 * 4};
}

void drop_warning(Record& record, std::string_view flag) {
  std::erase_if(record.warnings, [&](const Warning& warning) { return warning.flag == flag; });
}

// A fresh run has many more logins than a record's own series, and the advice rests on it.
void take_rate_from(const Load& load, std::uint64_t at_once, Record& record) {
  if (!record.figures) return;
  Figures& figures = *record.figures;
  std::vector<double> rates = load.hash_samples;
  for (double& rate : rates) rate = real(at_once) / rate;
  figures.rate = summarise(rates, "max-time");
  if (at_once == 1) figures.latency = summarise(load.hash_samples, "max-time");
  figures.hashes_timed += rates.size();
  figures.verified += rates.size();
  // These spoke of the samples that are gone.
  drop_warning(record, "outliers");
  drop_warning(record, "throttling");
}

}  // namespace

// With no rate there is no queue to count the wait behind a login that holds every core, so lanes
// must leave room for a second one.
std::uint64_t lanes_allowed(const Budget& budget, const TestHost& test_host) {
  const std::uint64_t cores =
      budget.logins_per_second > 0 ? budget.cores : std::max<std::uint64_t>(budget.cores / 2, 1);
  return std::min({cores, limits_of(test_host).cores, most_lanes});
}

SchemeSearch::SchemeSearch(Goal goal, TestHost test_host, Attacker& attacker)
    : goal_(std::move(goal)),
      test_host_(std::move(test_host)),
      attacker_(&attacker),
      server_(goal_.budget, test_host_.seed),
      choices_(goal_.families, server_, limits_of(test_host_), goal_.floor, attacker),
      checker_(test_host_.checker_for(test_host_.defender->info(), goal_.families.front().scheme()),
               test_host_.environment.clock),
      runner_(test_host_, server_, choices_, checker_,
              goal_.advice.kind == Advice::library ? library_margin : 1) {
  for (std::size_t family = 0; test_host_.known && family < goal_.families.size(); ++family)
    choices_.start_from(family, known_timings(family));
}

Timings& SchemeSearch::known_timings(std::size_t family) const {
  return test_host_.known->by_device_and_family[test_host_.defender->info().id + " " +
                                                goal_.families[family].typical()->describe()];
}

double SchemeSearch::login_seconds() {
  const auto lightest = choices_.lightest();
  if (!lightest) return 0;
  const double allowance = choices_.allowance(lightest->family, lightest->size);
  // With pinned costs, even the heaviest set may be far quicker than is allowed.
  const Choices::Branch& branch = choices_.branches()[lightest->family];
  const Size& most = branch.sizes.back();
  const ParamsPtr heaviest =
      choices_.is_reverse() ? lightest->params : branch.family.at(most, branch.most_t(most));
  const double at_most = rough_error * rough_cpu_seconds(*heaviest);
  return std::min(std::max(lightest->seconds, std::min(allowance, at_most)), longest_login_seconds);
}

double SchemeSearch::seconds_for(double logins) {
  // Where a library does our own work, only the slow reference is independent of it.
  const double checking = families().front().scheme().engine->library != nullptr ? 2 : 1;
  const double simulating = goal_.budget.logins_per_second > 0 ? 0.02 : 0.005;
  return logins * (checking * login_seconds() + simulating);
}

void SchemeSearch::unless_ended(const std::function<void()>& work) try {
  if (records_.empty()) work();
} catch (const Unsupported& error) {
  fail(runner_.last_run(), Status::infeasible, error.what());
} catch (const Infeasible& error) {
  refuse({runner_.last_run(), "host", error.what(), "lower limits on memory, or another --device"});
} catch (const Mismatch& error) {
  std::string reason = fmt::format("{}, checked against {}", error.what(), checker_.id());
  if (is_told_in_part(test_host_.defender->info()))
    reason += fmt::format("; {}", foreign_mismatch_hint);
  fail(runner_.last_run(), Status::mismatch, reason);
} catch (const DeviceError& error) {
  fail(runner_.last_run(), Status::error, error.what());
}

// An estimate from tiny sizes multiplies a program's start-up, so no refusal may rest on it alone.
void SchemeSearch::try_a_larger_size(const Candidate& lightest) {
  const Choices::Branch& branch = choices_.branches()[lightest.family];
  for (const Size& size : std::views::reverse(branch.sizes)) {
    const Candidate trial = choices_.at(lightest.family, size, branch.family.least_t());
    if (trial.seconds > longest_login_seconds / 10) continue;
    if (branch.timings.sets_at(size.bytes) == 0) choices_.add_trial(trial, runner_.trial(trial));
    return;
  }
}

// If there is none, the record that says why is made.
std::optional<Candidate> SchemeSearch::lightest_to_run() {
  auto lightest = choices_.lightest();
  if (lightest && lightest->seconds > longest_login_seconds) {
    try_a_larger_size(*lightest);
    lightest = choices_.lightest();
  }
  if (!lightest) {
    refuse(refuse_sizes(goal_.families, server_, limits_of(test_host_), goal_.floor,
                        test_host_.free_memory.limit, *attacker_));
  } else if (lightest->seconds > longest_login_seconds) {
    refuse(refuse_slow(*lightest));
  }
  return records_.empty() ? lightest : std::nullopt;
}

void SchemeSearch::conclude(double deadline) {
  unless_ended([&] {
    const auto lightest = lightest_to_run();
    if (!lightest) return;
    const double closing =
        std::min(closing_hashes * login_seconds() + 0.5, (deadline - runner_.now()) / 2);
    const auto first = choices_.optimum();
    const FreshRun choice = runner_.settle(*lightest, deadline - closing, deadline - closing / 2);
    add_choice(choice, first, deadline);
    if (records_.back().advice->recommended && !test_host_.known)
      add_runners_up(choice.candidate, deadline);
    for (std::size_t family = 0; test_host_.known && family < goal_.families.size(); ++family)
      known_timings(family) = choices_.branches()[family].timings;
  });
}

void SchemeSearch::try_to_adopt(const Params& params, double deadline) {
  unless_ended([&] {
    const auto candidate = choices_.find(params);
    if (!candidate) return;
    const double seconds = std::min(runner_.trial(*candidate), runner_.trial(*candidate));
    choices_.add_trial(*candidate, seconds);
    if (seconds > worth_confirming * choices_.allowance(candidate->family, candidate->size)) return;
    const FreshRun run =
        runner_.confirm(choices_.at(candidate->family, candidate->size, candidate->t),
                        (deadline - runner_.now()) / 2);
    if (run.meets) add_choice(run, {}, deadline);
  });
}

void SchemeSearch::time_lightest(double deadline) {
  unless_ended([&] {
    if (const auto lightest = lightest_to_run())
      add(runner_.confirm(*lightest, (deadline - runner_.now()) / 2), 0, deadline);
  });
}

// `first` was the optimum before any fresh run.
void SchemeSearch::add_choice(const FreshRun& choice, const std::optional<Candidate>& first,
                              double deadline) {
  const Candidate& chosen = choice.candidate;
  const bool is_ranked = choice.meets && goal_.advice.kind.empty();
  goal_.advice.trials = trials_.sets_tried();
  goal_.advice.misses = runner_.misses();
  Record& record = add(choice, is_ranked ? 1 : 0, deadline);
  if (record.status != Status::ok) return;
  warn(record, choice);
  if (!choice.meets || goal_.advice.kind == Advice::library || choices_.is_reverse()) return;

  Advice advice = *record.advice;
  const Candidate planned = first.value_or(chosen);
  advice.allowed_seconds = choices_.allowance(chosen.family, chosen.size);
  advice.equal_time_factor = planned.score / chosen.score * planned.seconds /
                             choices_.allowance(planned.family, planned.size);
  if (const auto optimum = choices_.optimum(); optimum && optimum->score < chosen.score) {
    advice.optimum = {.flags = flags_of(*optimum->params),
                      .memory_bytes = optimum->size.bytes,
                      .hashes_per_second = optimum->score,
                      .minimums = judge_minimums(optimum->params, goal_.owasp, *attacker_)};
  }
  record.advice = std::make_shared<Advice>(advice);
}

// Those that someone might prefer: with one lane, which is all that some libraries have; with all
// the memory allowed, which costs custom hardware more; then any that differs in kind.
void SchemeSearch::add_runners_up(const Candidate& choice, double deadline) {
  std::vector<FreshRun> found;
  const auto differs = [&](const Candidate& candidate) {
    const auto is_unlike = [&](const Candidate& other) {
      const auto [less, more] = std::minmax(candidate.size.bytes, other.size.bytes);
      return candidate.family != other.family || 2 * more >= 3 * less;
    };
    return is_unlike(choice) && std::ranges::all_of(found, is_unlike, &FreshRun::candidate);
  };
  const auto has_one_lane = [&](const Candidate& candidate) {
    return choice.cores > 1 && candidate.cores == 1 && differs(candidate);
  };
  const auto has_most_memory = [&](const Candidate& candidate) {
    const Choices::Branch& branch = choices_.branches()[candidate.family];
    const bool is_greatest =
        candidate.size.bytes == branch.sizes.back().bytes || candidate.t == branch.family.least_t();
    return candidate.family == choice.family && candidate.size.bytes > choice.size.bytes &&
           is_greatest && differs(candidate);
  };
  for (const auto& wanted :
       std::vector<Choices::Filter>{has_one_lane, has_most_memory, differs, differs}) {
    if (found.size() == most_runners_up) break;
    // The records of those found are still to be made.
    const double until = deadline - 10 * real(found.size()) * choice.seconds;
    if (const auto next = runner_.runner_up(wanted, until)) found.push_back(*next);
  }
  std::ranges::sort(found, {}, [](const FreshRun& one) { return one.candidate.score; });
  std::uint64_t rank = 1;
  for (const FreshRun& next : found) add(next, ++rank, deadline);
}

// The ordinary record of `run`, with the advice.
Record& SchemeSearch::add(const FreshRun& confirmed, std::uint64_t rank, double deadline) {
  const ParamsPtr& params = confirmed.candidate.params;
  const std::uint64_t at_once = choices_.local_slots(params->parallelism(), params->memory_bytes());
  const double usual_seconds = (rank == 1 ? 16 : 10) * confirmed.load.hash_seconds;
  const Options options{
      .max_seconds = std::max(std::min(usual_seconds, deadline - runner_.now()), 0.2),
      .cores = std::min(at_once * confirmed.candidate.cores, test_host_.environment.host_cores),
      .seed = test_host_.seed,
      .patience_seconds = test_host_.patience_seconds};
  test_host_.environment.progress("making trusted answers on " + checker_.id());
  checker_.answers(params, options.seed, 0, std::clamp<std::uint64_t>(at_once, 2, 3));
  Record record =
      Measurer(options, test_host_.environment).defender(*test_host_.defender, params, checker_);
  // Its time was no limit of the user's.
  drop_warning(record, "overrun");
  if (test_host_.has_whole_core) take_rate_from(confirmed.load, at_once, record);

  Advice advice = goal_.advice;
  if (record.status == Status::ok) {
    advice.recommended = rank == 1;
    advice.rank = rank;
    advice.load = confirmed.load;
    advice.minimums = judge_minimums(params, goal_.owasp, *attacker_);
    if (!confirmed.meets) refuse_load(server_, params, confirmed.load).add_to(advice);
  }
  record.advice = std::make_shared<Advice>(advice);
  return records_.emplace_back(record);
}

void SchemeSearch::warn(Record& record, const FreshRun& choice) const {
  // The record's own few logins say less about the host than all the runs before it.
  drop_warning(record, "busy-host");
  if (const auto busy = runner_.busy_host()) record.warnings.push_back(*busy);
  const double percentile = goal_.budget.percentile;
  const std::uint64_t samples = choice.load.samples;
  if (choice.meets && samples < samples_needed(percentile)) {
    record.warnings.push_back(
        {"few-samples",
         fmt::format("{} logins are too few for p{}, which takes {}; even their slowest "
                     "vouches only for p{:.0f}; raise --max-time for more",
                     samples, percentile, samples_needed(percentile),
                     std::floor(percentile_supported(samples)))});
  }
  if (runner_.misses() > 0 && runner_.longest_tail() > long_tail) {
    record.warnings.push_back(
        {"long-tail",
         fmt::format("some logins took {:.1f} times the median, so less fits than on a "
                     "steady machine; repeat this on a quiet one, or lower --percentile",
                     runner_.longest_tail())});
  }
  const Choices::Branch& branch = choices_.branches()[choice.candidate.family];
  if (branch.host_bound && branch.sizes.size() > 1 &&
      2 * choice.candidate.size.bytes > branch.sizes.back().bytes) {
    record.notes.push_back(
        fmt::format("no size over {} was tried: with every core hashing, {} leaves no more",
                    format_size(branch.sizes.back().bytes), test_host_.free_memory.limit));
  }
  if (trials_.is_cut_short()) {
    record.warnings.push_back({"search-cut-short",
                               "there was no time to try every size, sponge and count of lanes; "
                               "raise --max-time to do so"});
  }
}

void SchemeSearch::fail(const ParamsPtr& params, Status status, const std::string& reason) {
  // Whatever this device gave before is now in doubt.
  records_ = {{.params = params,
               .device = test_host_.defender->info(),
               .role = Role::defender,
               .advice = std::make_shared<Advice>(goal_.advice),
               .provenance = here_and_now()}};
  records_.back().fail(status, reason);
}

void SchemeSearch::refuse(const Refusal& refusal) {
  refusal.add_to(goal_.advice);
  fail(refusal.params, Status::infeasible, refusal.reason);
}

}  // namespace gpubench::advice
