#pragma once

#include <functional>
#include <vector>

#include "commands/advice/attacker.hpp"
#include "commands/advice/family.hpp"
#include "commands/advice/policy.hpp"
#include "commands/advice/test_host.hpp"
#include "measure/records/record.hpp"

namespace gpubench::advice {

struct Question {
  Budget budget{};
  std::vector<SearchSpace> spaces{};
  Policy policy{};
  std::vector<ParamsPtr> owasp{};        // its minimum settings
  std::optional<SearchSpace> current{};  // the parameters in use today, all pinned
  bool current_is_flawed = false;        // in a way that no cost makes up for, so it is never kept
  double max_seconds = 0;                // 0 suits it to the latency
  std::string front{};  // the name of the run, if this is one of its several budgets
};

std::string new_run_name();

// Throws a UsageError if a search space's pinned settings are not valid.
void check(const Question& question);

// For each scheme, a defender's record and an attacker's for the choice and for the next best, or
// else one defender's that says why nothing fits. Then come those for the verdict, of today's
// parameters, and of each other library's. `on_overrun` is told, before the search, how long it
// needs if that is more than it may take.
std::vector<Record> advise(const Question& question, const TestHost& test_host, Attacker& attacker,
                           const std::function<void(double seconds)>& on_overrun);

}  // namespace gpubench::advice
