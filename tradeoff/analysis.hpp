#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "records/tradeoff_record.hpp"
#include "tradeoff/graphs.hpp"
#include "tradeoff/payoff.hpp"
#include "tradeoff/search.hpp"

namespace gpubench::tradeoff {

inline constexpr std::string_view random_requests = "distance-cubed-requests";

// What is attacked: a hash, a graph made from one, or a named graph.
struct Subject {
  ParamsPtr params{};
  std::string graph{};
  std::uint64_t nodes = 0;
  bool execute = false;
  std::optional<Input> input{};  // the user's own, in place of those of the seed
};

// Throws a UsageError for a subject or a strategy that does not go with the rest.
void check(const Subject& subject, const TradeoffOptions& options);

// Holds one subject's graphs, and makes its record for each share.
class Analysis {
 public:
  Analysis(Subject subject, TradeoffOptions options, std::vector<Target> targets);

  // In the order of the shares.
  void each_record(const std::vector<double>& shares,
                   const std::function<void(const TradeoffRecord&)>& take) const;

 private:
  [[nodiscard]] TradeoffRecord record(double keep) const;
  [[nodiscard]] std::size_t width() const;
  void trace_inputs();
  void attack(TradeoffRecord& record) const;
  void request(TradeoffRecord& record) const;
  void execute(TradeoffRecord& record, const Policy& policy, const Limits& limits) const;
  void add_frugal_ways(const std::vector<Choice>& choices, const Limits& limits,
                       std::vector<Saving>& ways) const;
  [[nodiscard]] std::vector<Outcome> simulate_all(const Policy& policy, const Limits& limits) const;
  [[nodiscard]] Saving saving_of(const std::vector<Outcome>& outcomes) const;
  [[nodiscard]] std::uint64_t memory_bytes() const;
  [[nodiscard]] std::uint64_t work_cap() const;

  Subject subject_;
  TradeoffOptions options_;
  std::vector<Target> targets_;
  std::string refusal_;         // why nothing could be traced
  std::vector<Graph> samples_;  // of other inputs, on which the strategies are tuned
  std::vector<Input> inputs_;
  std::vector<Trace> traces_;  // one for each input
};

}  // namespace gpubench::tradeoff
