#pragma once

#include <optional>
#include <string>

#include "measure/records/tradeoff_record.hpp"

namespace gpubench::tradeoff {

inline constexpr std::string_view random_requests = "distance-cubed-requests";

// What is attacked: a hash, a graph made from one, or a named graph.
struct Subject {
  ParamsPtr params{};
  std::string graph{};
  std::uint64_t nodes = 0;
  bool execute = false;
  std::optional<Input> input{};  // the user's own, in place of those of the seed
  ParamsPtr stands_for{};        // a larger hash, for which it is asked whether an attack pays
};

// Throws a UsageError for a subject or a strategy that does not go with the rest.
void check(const Subject& subject, const TradeoffOptions& options);

bool may_try_least_harm(const Subject& subject, const TradeoffOptions& options);
// Simulations at once.
std::size_t width_for(const Subject& subject);

}  // namespace gpubench::tradeoff
