#pragma once

#include <functional>

#include "core/params.hpp"

namespace gpubench::advice {

// Bounds on parameters, by key. "memory" is in bytes.
using Limits = std::map<std::string, std::uint64_t, std::less<>>;

inline std::uint64_t limit_for(const Limits& limits, std::string_view key,
                               std::uint64_t otherwise) {
  const auto found = limits.find(key);
  return found != limits.end() ? found->second : otherwise;
}

// The key of a parameter that is over its limit, or empty.
inline std::string key_over(const Limits& most, const Params& params) {
  for (const auto& [key, limit] : most) {
    if ((key == "memory" ? params.memory_bytes() : params.count(key).value_or(0)) > limit)
      return key;
  }
  return "";
}

inline void tighten(Limits& most, const Limits& more) {
  for (const auto& [key, limit] : more) most[key] = std::min(limit, limit_for(most, key, limit));
}

}  // namespace gpubench::advice
