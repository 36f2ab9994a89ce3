#pragma once

#include <vector>

#include "commands/advice/attacker.hpp"
#include "measure/records/advice.hpp"

namespace gpubench::advice {

// Steve Thomas's minimum for logins, on which OWASP's rests: fewer guesses a second than this on
// one GPU of 960 GB/s.
inline constexpr double rule_limit = 10'000;

// `owasp` holds OWASP's settings, of every scheme that it lists.
Minimums judge_minimums(const ParamsPtr& params, const std::vector<ParamsPtr>& owasp,
                        Attacker& attacker);

}  // namespace gpubench::advice
