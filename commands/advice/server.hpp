#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/scheme.hpp"
#include "measure/records/advice.hpp"

namespace gpubench::advice {

// No login may take longer, whatever the budget.
inline constexpr double longest_login_seconds = 60;
inline constexpr std::uint64_t most_cores = 4096;
// Nearer to saturation than this, a small error in the hash time is a large one in the wait.
inline constexpr double busiest_plan = 0.9;

// The server that a budget describes. A login holds a core for each lane and its memory while it
// hashes, and waits its turn if they are not free. Under a quota, every core is taken to run that
// much slower, which is the worst that the scheduler can do with it. Hash times are those of a
// whole core.
class Server {
 public:
  Server(const Budget& budget, std::uint64_t seed) : budget_(budget), seed_(seed) {}

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] double latency_limit() const;
  [[nodiscard]] std::uint64_t cores_for(std::uint64_t lanes) const;
  // Logins that can hash at once; 0 if one is more than the total memory.
  [[nodiscard]] std::uint64_t slots(std::uint64_t lanes, std::uint64_t bytes) const;

  // How long a hash may take. It follows from the budget alone, so every scheme gets the same.
  [[nodiscard]] double allowance(std::uint64_t slots) const;
  // The greatest factor by which these hash times can be stretched within the budget.
  [[nodiscard]] double headroom(const std::vector<double>& hash_seconds, std::uint64_t slots) const;
  // The fewest logins at once, on whole cores, that meet the budget, or 0 if no number does.
  [[nodiscard]] std::uint64_t slots_needed(const std::vector<double>& hash_seconds) const;
  // The most logins a second that meet the budget's latency, if that is under the budget's rate.
  [[nodiscard]] double rate_within(const std::vector<double>& hash_seconds,
                                   std::uint64_t slots) const;

  // With a rate, the queue is simulated.
  [[nodiscard]] Load load(const Params& params, std::vector<double> hash_seconds) const;
  [[nodiscard]] bool meets(const Load& load) const;

 private:
  [[nodiscard]] std::vector<double> throttled(std::vector<double> hash_seconds) const;
  // At the percentile; infinite if the queue grows without end.
  [[nodiscard]] double latency(const std::vector<double>& hash_seconds, double per_second,
                               std::uint64_t slots, std::uint64_t logins) const;

  Budget budget_;
  std::uint64_t seed_;
  mutable std::map<std::uint64_t, double> allowances_;  // by slots
};

}  // namespace gpubench::advice
