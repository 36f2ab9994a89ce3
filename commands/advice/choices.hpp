#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "commands/advice/attacker.hpp"
#include "commands/advice/family.hpp"
#include "commands/advice/policy.hpp"
#include "commands/advice/server.hpp"
#include "commands/advice/timings.hpp"

namespace gpubench::advice {

// Scores this close are within the noise of the trials.
inline constexpr double tie_factor = 1.05;

// What this machine can measure.
struct HostLimits {
  std::uint64_t cores = 1;
  std::uint64_t memory_bytes = unlimited;
};

// What a choice should not fall below.
struct Floor {
  Policy policy{};    // never
  ParamsPtr today{};  // unless nothing else fits

  // Whether it meets the policy, and holds the attacker under any rate that the budget gives.
  [[nodiscard]] bool holds(const Params& params, const Budget& budget, Attacker& attacker) const;
};

struct Candidate {
  std::size_t family = 0;
  Size size{};
  std::uint64_t t = 0;
  ParamsPtr params{};
  std::uint64_t cores = 1;  // of one login
  double seconds = 0;       // predicted, and never printed as a measurement
  // Less is better: the attacker's ceiling, or for the reverse question a login's core-seconds.
  double score = 0;
  double area = 0;  // memory times serial steps, which is what custom hardware pays
};

// One scheme's parameter sets, ranked by what has been measured of them so far. It measures
// nothing.
class Choices {
 public:
  struct Branch {
    Family family;
    std::vector<Size> sizes{};  // those within every limit on memory
    bool host_bound = false;    // the budget allows more memory than this machine can measure
    Timings timings{};

    [[nodiscard]] std::uint64_t most_t(const Size& size) const;
    [[nodiscard]] double seconds(const Size& size, std::uint64_t t, Forecast forecast) const {
      return timings.seconds(size.bytes, family.passes(t), forecast);
    }
  };
  using Filter = std::function<bool(const Candidate&)>;

  // The server and the attacker must outlive it.
  Choices(const std::vector<Family>& families, const Server& server, const HostLimits& host,
          Floor floor, Attacker& attacker);

  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  [[nodiscard]] bool is_reverse() const { return server_->budget().attacker_below > 0; }
  // Logins at once on this machine.
  [[nodiscard]] std::uint64_t local_slots(std::uint64_t lanes, std::uint64_t bytes) const;

  void start_from(std::size_t family, const Timings& timings) {
    branches_[family].timings = timings;
  }
  void add_trial(const Candidate& candidate, double seconds);
  // No later candidate like it gets more of its allowance than `share` of what this one took.
  void step_down(const Candidate& candidate, double share);
  // For one that the defender's code does not take. Returns whether any other is left.
  bool drop_family(std::size_t family);

  // The time that the budget gives a hash, before any step down.
  [[nodiscard]] double allowance(std::size_t family, const Size& size) const;
  [[nodiscard]] Candidate at(std::size_t family, const Size& size, std::uint64_t t,
                             Forecast forecast = Forecast::likely);
  [[nodiscard]] std::optional<Candidate> find(const Params& params);
  // The best T at this size, if any meets the budget.
  [[nodiscard]] std::optional<Candidate> fitted(std::size_t family, const Size& size,
                                                Forecast forecast = Forecast::likely);
  // These two know only the families that have been tried. The first has the least score.
  [[nodiscard]] std::optional<Candidate> optimum(Forecast forecast = Forecast::likely);
  // Each is set against the best that fits, by score and by area. This one's worse ratio is best.
  // For the reverse question, memory only breaks a tie.
  [[nodiscard]] std::optional<Candidate> best(const Filter& wanted = {},
                                              Forecast forecast = Forecast::likely);
  // The one that asks least of the server, whether or not it meets the latency.
  [[nodiscard]] std::optional<Candidate> lightest(std::optional<std::size_t> only_family = {});

 private:
  // The least T that holds the floor.
  [[nodiscard]] std::optional<std::uint64_t> sufficient_t(const Branch& branch, const Size& size);
  [[nodiscard]] std::vector<Candidate> all_fitted(Forecast forecast);
  void prefer_no_weaker(std::vector<Candidate>& fitting);

  const Server* server_;
  HostLimits host_;
  Floor floor_;
  Attacker* attacker_;
  std::vector<Branch> branches_;
  std::vector<std::pair<std::uint64_t, double>> allowed_shares_;  // each from a size upwards
  std::map<std::pair<const Branch*, std::uint64_t>, std::uint64_t> sufficient_;
};

}  // namespace gpubench::advice
