#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/tradeoff/graphs.hpp"
#include "commands/tradeoff/payoff.hpp"
#include "commands/tradeoff/search.hpp"
#include "commands/tradeoff/subject.hpp"

namespace gpubench::tradeoff {

struct Finding {
  TradeoffRecord record;
  std::uint64_t planning = 0;  // that `least-harm` took for one input
};

// Holds one subject's graphs, and finds the cheapest attack for each share.
class Analysis {
 public:
  // It, and `find`, throw Stopped soon after a stop is requested.
  Analysis(Subject subject, TradeoffOptions options, std::vector<Target> targets,
           std::stop_token stop);

  // Without `plans` it leaves out `least-harm`.
  [[nodiscard]] Finding find(double keep, bool plans = true) const;

 private:
  void trace_inputs();
  void attack(Finding& finding, bool plans) const;
  void request(TradeoffRecord& record) const;
  void execute(TradeoffRecord& record, const Policy& policy, const Limits& limits) const;
  void add_frugal_ways(const std::vector<Choice>& choices, const Limits& limits,
                       std::vector<Saving>& ways) const;
  [[nodiscard]] std::vector<Outcome> simulate_all(const Policy& policy, const Limits& limits) const;
  [[nodiscard]] double honest_depth() const;
  [[nodiscard]] Saving saving_of(const std::vector<Outcome>& outcomes) const;
  [[nodiscard]] std::uint64_t memory_bytes() const;
  [[nodiscard]] std::uint64_t work_cap() const;

  Subject subject_;
  TradeoffOptions options_;
  std::vector<Target> targets_;
  std::stop_token stop_;
  std::string refusal_;         // why nothing could be traced
  std::vector<Graph> samples_;  // of other inputs, on which the strategies are tuned
  std::vector<Input> inputs_;
  std::vector<Trace> traces_;  // one for each input
};

}  // namespace gpubench::tradeoff
