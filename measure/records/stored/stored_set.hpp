#pragma once

#include "core/scheme.hpp"

namespace gpubench {

// The stored hashes that share a scheme and its parameters.
struct StoredSet {
  ParamsPtr params{};         // null for a scheme that is not modelled
  std::string unmodelled{};   // its name
  std::uint64_t rounds = 0;   // of such a scheme, if they can vary
  std::string flaw{};         // that no cost makes up for
  bool cost_unknown = false;  // it may be stronger than any minimum
  std::uint64_t count = 0;

  // Or else one guess tries every account.
  [[nodiscard]] bool is_salted() const { return !flaw.starts_with(StoredRemarks::no_salt); }
};

}  // namespace gpubench
