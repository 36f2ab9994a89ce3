#include "advice/adviser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "advice/confirmer.hpp"
#include "advice/minimums.hpp"
#include "advice/queue.hpp"
#include "advice/refusal.hpp"
#include "advice/search.hpp"
#include "core/foreign.hpp"
#include "core/units.hpp"

namespace gpubench::advice {
namespace {

using Keep = std::function<void(const Record&)>;

constexpr std::uint64_t most_lanes = 16;
constexpr std::uint64_t most_runners_up = 2;
// What the records and the next best cost, in hashes. The reference is about ten times as slow.
constexpr double closing_hashes = 60;
constexpr double search_share = 0.45;
constexpr double long_tail = 1.4;

// Room is left for stacks and for whatever else the host does meanwhile.
Reach reach_of(const TestHost& test_host) {
  return {.cores = test_host.environment.host_cores,
          .memory_bytes = test_host.free_memory.bytes / 5 * 4};
}

// With no rate there is no queue to count the wait behind a login that holds every core, so lanes
// must leave room for a second one.
std::uint64_t lanes_allowed(const Budget& budget, const TestHost& test_host) {
  const std::uint64_t cores =
      budget.logins_per_second > 0 ? budget.cores : std::max<std::uint64_t>(budget.cores / 2, 1);
  return std::min({cores, reach_of(test_host).cores, most_lanes});
}

// The advice for one scheme.
class Consultation {
 public:
  Consultation(const Question& question, const SearchSpace& space, const TestHost& test_host,
               Attacker& attacker, const std::string& run)
      : question_(&question),
        test_host_(&test_host),
        attacker_(&attacker),
        server_(question.budget, test_host.seed),
        families_(families_of(space, lanes_allowed(question.budget, test_host))),
        choices_(families_, server_, reach_of(test_host), attacker),
        checker_(test_host.quickly_trusted, test_host.environment.clock),
        confirmer_(test_host, server_, choices_, checker_),
        advice_{.run = run, .against = attacker.info().id, .budget = question.budget} {}
  Consultation(const Consultation&) = delete;
  Consultation& operator=(const Consultation&) = delete;
  ~Consultation() = default;

  // Its part of the time, against the other schemes'.
  [[nodiscard]] double weight() const { return families_.front().variety().empty() ? 2 : 3; }

  // The default time for one scheme.
  double usual_seconds() {
    const double login = login_seconds();
    return std::clamp(180 * login, 18.0, std::max(300.0, 40 * login));
  }

  std::vector<Record> hold(double deadline) {
    try {
      consult(deadline);
    } catch (const UsageError&) {
      throw;
    } catch (const Infeasible& error) {
      refuse(tried_, {"host", error.what(), "lower limits on memory, or another --device"});
    } catch (const Mismatch& error) {
      std::string reason = fmt::format("{}, checked against {}", error.what(), checker_.id());
      if (is_foreign(test_host_->defender->info()))
        reason += fmt::format("; {}", foreign_mismatch_hint);
      fail(tried_, Status::mismatch, reason);
    } catch (const DeviceError& error) {
      fail(tried_, Status::error, error.what());
    }
    return records_;
  }

 private:
  [[nodiscard]] double now() const { return test_host_->environment.clock(); }

  double login_seconds() {
    const auto lightest = choices_.is_reverse() ? choices_.lightest() : std::nullopt;
    return std::min(lightest ? lightest->seconds : longest_login_seconds, server_.latency_limit());
  }

  void consult(double deadline) {
    if (!choices_.lightest()) {
      const auto [params, refusal] = refuse_sizes(families_, server_, reach_of(*test_host_),
                                                  test_host_->free_memory.limit, *attacker_);
      refuse(params, refusal);
      return;
    }
    const double closing = std::min(closing_hashes * login_seconds() + 0.5, (deadline - now()) / 3);
    const auto trial = [&](const Candidate& candidate) {
      tried_ = candidate.params;
      return confirmer_.trial(candidate);
    };
    const Searched searched = search(choices_, trial, test_host_->environment.clock,
                                     std::lerp(now(), deadline - closing, search_share));
    advice_.trials = searched.trials;
    const Candidate lightest = choices_.lightest().value_or(Candidate{});
    if (lightest.seconds > longest_login_seconds) {
      refuse(lightest.params, refuse_slow(lightest));
      return;
    }

    const Confirmation choice =
        confirmer_.settle(lightest, deadline - closing, deadline - closing / 2);
    advice_.misses = confirmer_.misses();
    Record& record = add(choice, choice.meets ? 1 : 0);
    if (record.status != Status::ok) return;
    warn(record, choice, searched);
    if (choice.meets) add_runners_up(choice.candidate, deadline);
  }

  // Those that someone might prefer: with one lane, which is all that some libraries have; with all
  // the memory allowed, which costs custom hardware more; then any that differs in kind.
  void add_runners_up(const Candidate& choice, double deadline) {
    std::vector<Confirmation> found;
    const auto differs = [&](const Candidate& candidate) {
      const auto is_unlike = [&](const Candidate& other) {
        const auto [less, more] = std::minmax(candidate.size.bytes, other.size.bytes);
        return candidate.family != other.family || 2 * more >= 3 * less;
      };
      return candidate.score * tie_factor >= choice.score && is_unlike(choice) &&
             std::ranges::all_of(found, is_unlike, &Confirmation::candidate);
    };
    const auto has_one_lane = [&](const Candidate& candidate) {
      return choice.cores > 1 && candidate.cores == 1 && differs(candidate);
    };
    const auto has_most_memory = [&](const Candidate& candidate) {
      const Choices::Branch& branch = choices_.branches()[candidate.family];
      const bool is_greatest = candidate.size.bytes == branch.sizes.back().bytes ||
                               candidate.t == branch.family.least_t();
      return candidate.family == choice.family && candidate.size.bytes > choice.size.bytes &&
             is_greatest && differs(candidate);
    };
    for (const auto& wanted :
         std::vector<Choices::Filter>{has_one_lane, has_most_memory, differs, differs}) {
      if (found.size() == most_runners_up) break;
      // The records of those found are still to be made.
      const double until = deadline - 10 * real(found.size()) * choice.seconds;
      if (const auto next = confirmer_.runner_up(wanted, until)) found.push_back(*next);
    }
    std::ranges::sort(found, {}, [](const Confirmation& one) { return one.candidate.score; });
    std::uint64_t rank = 1;
    for (const Confirmation& next : found) add(next, ++rank);
  }

  // The ordinary record of `run`, with the advice.
  Record& add(const Confirmation& confirmed, std::uint64_t rank) {
    const ParamsPtr& params = confirmed.candidate.params;
    const std::uint64_t at_once =
        choices_.local_slots(params->parallelism(), params->memory_bytes());
    Checker trusted(test_host_->trusted, test_host_->environment.clock);
    Checker& checker = rank == 1 ? trusted : checker_;
    const Options options{
        .max_seconds = std::max((rank == 1 ? 16 : 10) * confirmed.load.hash_seconds, 0.2),
        .cores = std::min(at_once * confirmed.candidate.cores, test_host_->environment.host_cores),
        .seed = test_host_->seed,
        .patience_seconds = test_host_->patience_seconds};
    test_host_->environment.progress("making trusted answers on " + checker.id());
    checker.answers(params, options.seed, 0, std::clamp<std::uint64_t>(at_once, 2, 3));
    Record record =
        Measurer(options, test_host_->environment).defender(*test_host_->defender, params, checker);

    Advice advice = advice_;
    if (record.status == Status::ok) {
      advice.recommended = rank == 1;
      advice.rank = rank;
      advice.load = confirmed.load;
      advice.minimums = judge_minimums(params, question_->owasp, *attacker_);
      if (!confirmed.meets) {
        const Refusal refusal = refuse_load(server_, *params, confirmed.load);
        advice.limit = refusal.limit;
        advice.remedy = refusal.remedy;
        advice.reason = refusal.reason;
      }
    }
    record.advice = std::make_shared<Advice>(advice);
    return records_.emplace_back(record);
  }

  void warn(Record& record, const Confirmation& choice, const Searched& searched) const {
    const double percentile = question_->budget.percentile;
    const std::uint64_t samples = choice.load.samples;
    if (choice.meets && samples < samples_needed(percentile)) {
      record.warnings.push_back(
          {"few-samples",
           fmt::format("{} logins are too few for p{}, which takes {}; even their slowest "
                       "vouches only for p{:.0f}; raise --max-time for more",
                       samples, percentile, samples_needed(percentile),
                       std::floor(percentile_supported(samples)))});
    }
    if (confirmer_.misses() > 0 && confirmer_.longest_tail() > long_tail) {
      record.warnings.push_back(
          {"long-tail",
           fmt::format("some logins took {:.1f} times the median, so less fits than on a "
                       "steady machine; repeat this on a quiet one, or lower --percentile",
                       confirmer_.longest_tail())});
    }
    const Choices::Branch& branch = choices_.branches()[choice.candidate.family];
    if (branch.host_bound && branch.sizes.size() > 1 &&
        2 * choice.candidate.size.bytes > branch.sizes.back().bytes) {
      record.notes.push_back(
          fmt::format("no size over {} was tried: with every core hashing, {} leaves no more",
                      format_size(branch.sizes.back().bytes), test_host_->free_memory.limit));
    }
    if (searched.cut_short) {
      record.warnings.push_back({"search-cut-short",
                                 "there was no time to try every size, sponge and count of lanes; "
                                 "raise --max-time to do so"});
    }
  }

  void fail(const ParamsPtr& params, Status status, const std::string& reason) {
    // Whatever this device gave before is now in doubt.
    records_ = {{.params = params,
                 .device = test_host_->defender->info(),
                 .role = Role::defender,
                 .advice = std::make_shared<Advice>(advice_),
                 .provenance = here_and_now()}};
    records_.back().fail(status, reason);
  }

  void refuse(const ParamsPtr& params, const Refusal& refusal) {
    advice_.limit = refusal.limit;
    advice_.reason = refusal.reason;
    advice_.remedy = refusal.remedy;
    fail(params, Status::infeasible, refusal.reason);
  }

  const Question* question_;
  const TestHost* test_host_;
  Attacker* attacker_;
  Server server_;
  std::vector<Family> families_;
  Choices choices_;
  Checker checker_;
  Confirmer confirmer_;
  Advice advice_;
  ParamsPtr tried_;
  std::vector<Record> records_;
};

void keep_with_attacker(const Record& defender, const TestHost& test_host, Attacker& attacker,
                        const Keep& keep) {
  keep(defender);
  if (!defender.advice || defender.advice->rank == 0) return;
  const Options options{.seed = test_host.seed};
  const auto measured = defender.advice->recommended
                            ? attacker.measured(defender.params, options, test_host.environment)
                            : std::nullopt;
  if (measured) keep(*measured);
  if (!measured || !measured->figures) keep(attacker.modelled(defender.params, options));
}

}  // namespace

void check(const Question& question) {
  for (const SearchSpace& space : question.spaces) families_of(space, 1);
}

void advise(const Question& question, const TestHost& test_host, Attacker& attacker,
            const Keep& keep) {
  const std::string run = fmt::format("{}-{:08x}", here_and_now().date, std::random_device()());
  std::vector<std::unique_ptr<Consultation>> consultations;
  double weight_left = 0;
  double usual_seconds = 0;
  for (const SearchSpace& space : question.spaces) {
    consultations.push_back(
        std::make_unique<Consultation>(question, space, test_host, attacker, run));
    weight_left += consultations.back()->weight();
    usual_seconds += consultations.back()->usual_seconds();
  }

  // What one scheme does not use passes to the rest, and what it overruns comes out of theirs.
  const Clock& clock = test_host.environment.clock;
  double seconds_left = question.max_seconds > 0 ? question.max_seconds : usual_seconds;
  for (const auto& consultation : consultations) {
    const double start = clock();
    const auto records =
        consultation->hold(start + seconds_left * consultation->weight() / weight_left);
    seconds_left = std::max(seconds_left - (clock() - start), 0.0);
    weight_left -= consultation->weight();
    for (const Record& record : records) keep_with_attacker(record, test_host, attacker, keep);
  }
}

}  // namespace gpubench::advice
