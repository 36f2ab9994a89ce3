#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What `tune` adds to a defender's record. docs/record.md describes its JSON.
namespace gpubench {

// A size with this share of another's counts as the same.
inline constexpr double same_memory = 0.99;

// The question. Zero is a limit that was not given.
struct Budget {
  double latency_seconds = 0;
  double percentile = 99;
  std::uint64_t memory_bytes = 0;        // of one login
  std::uint64_t least_memory_bytes = 0;  // of one login
  std::uint64_t total_memory_bytes = 0;  // of all logins at once
  double logins_per_second = 0;
  std::uint64_t cores = 1;    // the server's, which may be more than this machine has
  double core_quota = 0;      // a container's share, where that is less than `cores`
  double attacker_below = 0;  // guesses a second; the cheapest that holds them there is wanted
  std::string policy{};       // the name of the floor, or "none"
  std::string stack{};        // the name of the software that must express the answer

  [[nodiscard]] double core_share() const {
    return core_quota > 0 ? core_quota : static_cast<double>(cores);
  }
};

// What logins with one set of parameters come to on the budget's server.
struct Load {
  bool simulated = false;      // the queue was; the hash times are always measured
  double latency_seconds = 0;  // at the budget's percentile, with any wait in the queue
  double median_seconds = 0;
  bool overloaded = false;         // the queue grows without end, so there is no latency
  std::uint64_t samples = 0;       // the measured logins that the latency rests on
  double hash_seconds = 0;         // the median of `hash_samples`
  std::uint64_t at_once = 0;       // the most logins that the server lets hash together
  std::uint64_t cores_needed = 0;  // the fewest that meet the budget; 0 if none do
  double busy_cores = 0;           // on average
  std::uint64_t mean_memory_bytes = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::vector<double> hash_samples{};  // one login each, with the other cores hashing too
};

// How the parameters stand against published minimums.
struct Minimums {
  double rule_hashes_per_second = 0;         // on the card of the 10,000 guesses/s rule
  double rule_cached_hashes_per_second = 0;  // the same, with the cache that the rule leaves out
  std::optional<bool> meets_owasp{};         // nothing for a scheme that OWASP does not list
  double owasp_hashes_per_second = 0;        // the ceiling of its first setting, on `against`
};

// The set with the lowest ceiling that the search expects to fit. No run has confirmed it.
struct Optimum {
  std::string flags{};
  std::uint64_t memory_bytes = 0;
  double hashes_per_second = 0;  // its ceiling, on `against`
  std::optional<Minimums> minimums{};
};

struct Advice {
  static constexpr const char* library = "library";      // a scheme's parameters for one library
  static constexpr const char* current = "current";      // the parameters in use today
  static constexpr const char* compared = "compared";    // a scheme's best, for the verdict alone
  static constexpr const char* withdrawn = "withdrawn";  // a choice that is no better than today's

  bool recommended = false;
  std::string kind{};         // one of those four, which have no rank; else empty
  std::string run{};          // shared by the records of one answer, since a file may hold several
  std::string front{};        // shared by the answers of one `tune` that had several budgets
  std::uint64_t records = 0;  // that the answer has with advice, so that a part is known for one
  std::uint64_t rank = 0;     // 1 is the scheme's choice, then the next best; 0 does not fit
  std::string against{};      // the id of the attacker's device
  Budget budget{};
  std::optional<Load> load{};
  std::optional<Minimums> minimums{};
  double allowed_seconds = 0;  // the hash time that the search aimed at
  // Brings the ceiling to that of the scheme's optimum, as it was before any fresh run and
  // stretched to take just the time allowed. 0 if it is not known.
  double equal_time_factor = 0;
  std::optional<Optimum> optimum{};
  std::uint64_t trials = 0;  // parameter sets that the search timed
  std::uint64_t misses = 0;  // fresh runs that missed the budget before this one
  // Where nothing fits: "latency", "memory", "min-memory", "total-memory", "cores",
  // "attacker-below", "policy" or "host", how it binds, and what would fit.
  std::string limit{};
  std::string reason{};
  std::string remedy{};
  // With a stack: the code that was timed, the stack's own if that was another, and what to paste.
  std::string timed_in{};
  std::string stood_in_for{};
  std::string settings{};

  // The same for all that one `tune` gave.
  [[nodiscard]] const std::string& occasion() const { return front.empty() ? run : front; }
};

}  // namespace gpubench
