#pragma once

#include <functional>
#include <vector>

#include "advice/attacker.hpp"
#include "advice/family.hpp"
#include "advice/test_host.hpp"
#include "records/record.hpp"

namespace gpubench::advice {

struct Question {
  Budget budget{};
  std::vector<SearchSpace> spaces{};
  std::vector<ParamsPtr> owasp{};        // its minimum settings
  std::optional<SearchSpace> current{};  // the parameters in use today, all pinned
  double max_seconds = 0;                // for the defender, in all; 0 suits it to the latency
};

// Throws a UsageError if a search space's pinned settings are not valid.
void check(const Question& question);

// Gives `keep` each record as it is made: for each scheme, a defender's and an attacker's for the
// choice and for the next best, or else one defender's that says why nothing fits. Then
// come those of each library's parameters, and of today's.
void advise(const Question& question, const TestHost& test_host, Attacker& attacker,
            const std::function<void(const Record&)>& keep);

}  // namespace gpubench::advice
