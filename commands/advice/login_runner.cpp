#include "commands/advice/login_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/advice/queue.hpp"
#include "core/units.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench::advice {
namespace {

// One stall may be chance, so a tail is believed only by degrees: up to this factor over the
// median at first, and by this factor more after each miss.
constexpr double tail_step = 1.2;
constexpr double whole_tail = 1e9;
constexpr double least_step = 0.93;
// The most of a run's time that real arrivals may take.
constexpr double real_load_share = 0.75;

// The logins of `expected` that may lie beyond the percentile.
std::uint64_t late_allowed(double expected, double percentile) {
  return static_cast<std::uint64_t>(expected * (100 - percentile) / 100);
}

std::string costs_of(const Candidate& candidate) {
  const std::string swept = candidate.params->swept_text();
  return candidate.params->costly_bytes() ? fmt::format("{}, T = {}", swept, candidate.t) : swept;
}

}  // namespace

Logins LoginRunner::serve(const Candidate& candidate, LoginPlan plan) {
  last_run_ = candidate.params;
  plan.slots = choices_->local_slots(candidate.params->parallelism(), candidate.size.bytes);
  plan.cores_each = std::min(candidate.cores, test_host_->environment.host_cores);
  plan.least *= plan.slots;
  plan.seed = test_host_->seed + ++runs_;
  plan.patience_seconds = test_host_->patience_seconds > 0 ? test_host_->patience_seconds
                                                           : default_patience(*candidate.params);
  plan.counts_cpu_time = !test_host_->has_whole_core;
  const double start = now();
  const auto& answers = checker_->answers(candidate.params, test_host_->seed, 0, 1);
  const double checking = now() - start;
  plan.seconds -= checking;
  Logins logins = serve_logins(*test_host_->defender, candidate.params, answers, plan,
                               test_host_->environment, test_host_->sleep);
  if (checked_.insert(candidate.params->describe()).second) {
    checking_seconds_ += checking;
    checked_seconds_ += percentile_of(logins.hash_seconds, 50);
  }
  conditions_.sampling_seconds += logins.seconds;
  conditions_.others_cpu_seconds += logins.others_cpu_seconds;
  return logins;
}

double LoginRunner::trial(const Candidate& candidate) {
  test_host_->environment.progress("trying " + costs_of(candidate));
  return percentile_of(serve(candidate, {}).hash_seconds, 50);
}

FreshRun LoginRunner::confirm(const Candidate& candidate, double seconds) {
  test_host_->environment.progress("confirming " + costs_of(candidate));
  const Budget& budget = server_->budget();
  const double rate = budget.logins_per_second;
  const double real_seconds = real_load_share * seconds;
  const std::uint64_t enough = std::max<std::uint64_t>(samples_needed(budget.percentile), 100);
  const std::uint64_t most = 3 * enough;
  // The percentile of a few real arrivals is mostly luck. A simulation has as many as it needs.
  const bool real_load = budget.cores <= test_host_->environment.host_cores &&
                         budget.core_quota == 0 && test_host_->has_whole_core &&
                         rate * real_seconds >= real(enough);
  const double slots =
      real(choices_->local_slots(candidate.params->parallelism(), candidate.size.bytes));

  // A run that can no longer pass ends at once, which leaves time for the next.
  LoginPlan plan{.least = candidate.seconds < 1 ? 5U : 2U,
                 .most = most,
                 .seconds = real_load ? seconds - real_seconds : seconds,
                 .late_seconds = server_->latency_limit()};
  const double expected = std::min(real(most), slots * plan.seconds / candidate.seconds);
  plan.late_allowed = late_allowed(expected, budget.percentile);
  FreshRun result{.candidate = candidate,
                  .load = server_->load(*candidate.params, serve(candidate, plan).hash_seconds)};
  const double tail =
      percentile_of(result.load.hash_samples, budget.percentile) / result.load.hash_seconds;
  longest_tail_ = std::max(longest_tail_, tail);

  if (real_load && server_->meets(result.load)) {
    test_host_->environment.progress(
        fmt::format("serving {} logins a second", format_number(rate)));
    plan.per_second = rate;
    plan.seconds = real_seconds;
    plan.late_allowed = late_allowed(std::min(real(most), rate * real_seconds), budget.percentile);
    const std::vector<double> latencies = serve(candidate, plan).latencies;
    result.load.simulated = false;
    result.load.samples = latencies.size();
    result.load.latency_seconds = percentile_of(latencies, budget.percentile);
    result.load.median_seconds = percentile_of(latencies, 50);
  }
  result.meets =
      server_->meets(result.load) &&
      (margin_ == 1 || server_->headroom(result.load.hash_samples, result.load.at_once) >= margin_);
  return result;
}

void LoginRunner::step_down(const FreshRun& miss, double tail, double most_share) {
  std::vector<double> believed = miss.load.hash_samples;
  for (double& seconds : believed) seconds = std::min(seconds, tail * miss.load.hash_seconds);
  const double headroom = server_->headroom(believed, miss.load.at_once);
  choices_->step_down(miss.candidate, std::min(most_share, least_step * headroom / margin_));
}

FreshRun LoginRunner::settle(const Candidate& lightest, double deadline, double last_deadline) {
  int runs_past_time = 0;
  while (const auto candidate = choices_->best()) {
    FreshRun result = confirm(*candidate, std::max(deadline - now(), (last_deadline - now()) / 3));
    if (result.meets) return result;
    ++misses_;
    // With no time left to try by degrees, the steps are large.
    if (now() > last_deadline && ++runs_past_time > 2) break;
    step_down(result, runs_past_time > 0 ? whole_tail : std::pow(tail_step, real(misses_)),
              std::pow(least_step, 1 + 4 * runs_past_time));
  }
  FreshRun last = confirm(lightest, deadline - now());
  last.meets = server_->meets(last.load);  // nothing lighter could leave a margin
  return last;
}

std::optional<FreshRun> LoginRunner::runner_up(const Choices::Filter& wanted, double deadline) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const auto candidate = choices_->best(wanted);
    if (!candidate || now() + (14 + 3 * checking_logins()) * candidate->seconds > deadline) break;
    FreshRun result = confirm(*candidate, 0.2);
    if (result.meets) return result;
    step_down(result, tail_step * tail_step, least_step);
  }
  return {};
}

}  // namespace gpubench::advice
