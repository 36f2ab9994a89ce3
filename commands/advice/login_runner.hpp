#pragma once

#include <optional>
#include <set>

#include "commands/advice/choices.hpp"
#include "commands/advice/test_host.hpp"
#include "measure/warnings.hpp"

namespace gpubench::advice {

// A fresh run of one candidate.
struct FreshRun {
  Candidate candidate{};
  Load load{};
  bool meets = false;
};

// Runs logins for the search and then for its winner. The best of many trials is biased, so only a
// run that played no part in choosing a candidate can pass it.
class LoginRunner {
 public:
  // All four must outlive it. A run passes only if it would still do so with hashes `margin` times
  // as slow.
  LoginRunner(const TestHost& test_host, const Server& server, Choices& choices, Checker& checker,
              double margin)
      : test_host_(&test_host),
        server_(&server),
        choices_(&choices),
        checker_(&checker),
        margin_(margin),
        conditions_{.host_cores = test_host.visible_cores} {}

  [[nodiscard]] double now() const { return test_host_->environment.clock(); }
  // Times one login on each core, and returns their median.
  double trial(const Candidate& candidate);

  FreshRun confirm(const Candidate& candidate, double seconds);
  // Runs the best candidate until `deadline`, and steps down while runs miss, with ever shorter
  // runs until `last_deadline`. If none is expected to fit, it runs `lightest`. The result is a
  // miss only if that missed too.
  FreshRun settle(const Candidate& lightest, double deadline, double last_deadline);
  // A brief run of the best that is `wanted`, if that or the step below it meets the budget.
  std::optional<FreshRun> runner_up(const Choices::Filter& wanted, double deadline);

  [[nodiscard]] const ParamsPtr& last_run() const { return last_run_; }
  // The time of a trusted answer, in logins, going by the trials so far.
  [[nodiscard]] double checking_logins() const {
    return std::max(checking_seconds_ / (checked_seconds_ + 0.01), 1.0);
  }
  [[nodiscard]] std::uint64_t misses() const { return misses_; }
  // The greatest ratio, in a run, of the hash time at the percentile to the median.
  [[nodiscard]] double longest_tail() const { return longest_tail_; }
  // Over all its runs.
  [[nodiscard]] std::optional<Warning> busy_host() const { return busy_host_warning(conditions_); }

 private:
  Logins serve(const Candidate& candidate, LoginPlan plan);
  void step_down(const FreshRun& miss, double tail, double most_share);

  const TestHost* test_host_;
  const Server* server_;
  Choices* choices_;
  Checker* checker_;
  double margin_;
  Conditions conditions_;
  ParamsPtr last_run_;
  std::uint64_t runs_ = 0;
  std::uint64_t misses_ = 0;
  double longest_tail_ = 1;
  double checking_seconds_ = 0;
  double checked_seconds_ = 0;  // of one login for each answer
  std::set<std::string> checked_;
};

}  // namespace gpubench::advice
