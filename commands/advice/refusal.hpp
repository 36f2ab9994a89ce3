#pragma once

#include <string>
#include <vector>

#include "commands/advice/choices.hpp"

namespace gpubench::advice {

// Why nothing fits.
struct Refusal {
  ParamsPtr params;   // the nearest to fitting
  std::string limit;  // as Advice names it
  std::string reason;
  std::string remedy;

  void add_to(Advice& advice) const {
    advice.limit = limit;
    advice.reason = reason;
    advice.remedy = remedy;
  }
};

// For the lightest parameters, which were measured and missed the budget.
Refusal refuse_load(const Server& server, const ParamsPtr& params, const Load& load);
// For parameters that are expected to take longer than any login may.
Refusal refuse_slow(const Candidate& lightest);
// Where no size within the limits on memory will do. `host_limit` names what bounds `host`.
Refusal refuse_sizes(const std::vector<Family>& families, const Server& server,
                     const HostLimits& host, const Floor& floor, const std::string& host_limit,
                     Attacker& attacker);

}  // namespace gpubench::advice
