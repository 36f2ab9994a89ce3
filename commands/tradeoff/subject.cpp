#include "commands/tradeoff/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/tradeoff/graphs.hpp"
#include "commands/tradeoff/search.hpp"
#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "schemes/list.hpp"

namespace gpubench::tradeoff {
namespace {

constexpr std::size_t most_at_once = 4;
constexpr StepIndex most_shared_steps = 1U << 17U;

std::string schemes_with(auto KnownAttacks::* attack) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.attacks->*attack) names.push_back(scheme.name);
  }
  return join(names, " or ");
}

}  // namespace

void check(const Subject& subject, const TradeoffOptions& options) {
  if (subject.params && !subject.params->costly_bytes()) {
    throw UsageError(keyed("scheme"), subject.params->scheme().name,
                     "it has no memory cost, so it has no blocks to trace");
  }
  const KnownAttacks known = subject.params ? *subject.params->scheme().attacks : KnownAttacks{};
  const std::string& strategy = options.strategy;
  const auto refusal = [&](const std::string& why) {
    return UsageError(keyed("strategy"), strategy, why);
  };
  if (!strategy.empty() && std::ranges::count(strategy_names(), strategy) == 0)
    throw refusal("must be one of " + join(strategy_names()));
  if (strategy == setup_checkpoints && !known.has_setup_checkpoints)
    throw refusal("only " + schemes_with(&KnownAttacks::has_setup_checkpoints) +
                  " has such a setup");
  if (strategy == least_harm && !may_try_least_harm(subject, options))
    throw refusal("it attacks whole hashes of " + schemes_with(&KnownAttacks::algebras));
  if (subject.graph == random_requests && !strategy.empty() && strategy != every_kth)
    throw refusal("this graph is attacked only by every-kth");
  if (const auto [owner, derived] = find_derived_graph(subject.graph); derived != nullptr) {
    if (&subject.params->scheme() != owner) {
      throw UsageError(keyed("graph"), subject.graph,
                       fmt::format("it takes {}'s parameters, not those of {}", owner->title,
                                   subject.params->scheme().name));
    }
    if (derived->check != nullptr) derived->check(*subject.params);
  }
  if (!subject.execute) return;
  if (!subject.graph.empty())
    throw UsageError(
        fmt::format("{} computes a hash, so it takes no {}", keyed("execute"), keyed("graph")));
  if (known.execute == nullptr || subject.params->parallelism() > 1) {
    throw UsageError(fmt::format("{} takes {}, with one lane; leave it out to simulate",
                                 keyed("execute"), schemes_with(&KnownAttacks::execute)));
  }
  if (subject.input) subject.params->check(*subject.input);
}

bool may_try_least_harm(const Subject& subject, const TradeoffOptions& options) {
  return subject.graph.empty() && subject.params->scheme().attacks->algebras != nullptr &&
         (options.strategy.empty() || options.strategy == least_harm);
}

// An execution is timed, and a large graph's tables are large.
std::size_t width_for(const Subject& subject) {
  const double steps = subject.params ? subject.params->graph_steps() : real(subject.nodes);
  return subject.execute || steps > most_shared_steps || host::cores() == 1 ? 1 : most_at_once;
}

}  // namespace gpubench::tradeoff
