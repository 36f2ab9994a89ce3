#include "tradeoff/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "eval/layout.hpp"
#include "tradeoff/share.hpp"

namespace gpubench::tradeoff {
namespace {

using eval::Row;
using Records = std::vector<eval::TradeoffRecord>;

constexpr const char* replay_caveat =
    "The search does not model storing a hash's opening steps late, by replaying them from "
    "checkpoints, as in\nLyra2's late-window attack. That can pay, and both ceilings already count "
    "it.\n";

std::string number_or_dash(const std::optional<double>& value) {
  return value ? format_number(*value) : "-";
}

std::string penalty_text(double penalty, bool more_than) {
  if (!more_than) return format_number(penalty);
  const double unit = penalty < 100 ? 0.1 : 1;
  return "more than " + format_number(std::floor(penalty / unit + 1e-9) * unit);
}

std::string title_of(const eval::TradeoffRecord& record) {
  if (!record.params)
    return fmt::format("{}, {} nodes", record.graph, format_number(real(record.nodes)));
  return fmt::format("{}{}: {}", record.graph.empty() ? "" : record.graph + " of ",
                     record.params->describe(), format_size(record.params->memory_bytes()));
}

std::string penalties_table(const Records& records) {
  std::vector<Row> rows{{"keep", "source", "computation", "spread", "depth", "memory x time",
                         "strategy", "next best, when tuned"}};
  std::string notes;
  for (const eval::TradeoffRecord& record : records) {
    Row& row = rows.emplace_back(Row{format_share(record.keep)});
    if (!record.penalties) {
      row.push_back(fmt::format("{}: {}", eval::name_of(record.status), record.reason));
      continue;
    }
    const eval::Penalties& penalties = *record.penalties;
    std::string next = "-";
    if (penalties.tried.size() > 1 && !penalties.more_than) {
      const eval::Attempt& attempt = penalties.tried[1];
      next = attempt.strategy + ", " + penalty_text(attempt.computation_penalty, attempt.more_than);
    }
    row.insert(row.end(), {record.execution ? "executed" : "simulated",
                           penalty_text(penalties.computation, penalties.more_than),
                           penalties.spread ? fmt::format("{:.1f}%", 100 * *penalties.spread) : "-",
                           number_or_dash(penalties.depth), number_or_dash(penalties.memory_time),
                           penalties.more_than ? "-" : penalties.strategy, next});
    if (!record.reason.empty()) notes += fmt::format("At {}: {}.\n", row.front(), record.reason);
  }
  return eval::lay_out(rows, "llrrrrll") + notes;
}

std::string executions_table(const Records& records) {
  std::vector<Row> rows{{"keep", "peak bytes", "steps", "simulated", "time"}};
  std::string hash;
  for (const eval::TradeoffRecord& record : records) {
    if (!record.execution) continue;
    const eval::Execution& execution = *record.execution;
    hash = execution.hash_hex;
    rows.push_back({format_share(record.keep), std::to_string(execution.peak_bytes),
                    std::to_string(execution.steps), std::to_string(execution.simulated_steps),
                    format_seconds(execution.seconds)});
  }
  if (rows.size() == 1) return "";
  return fmt::format(
      "\nMeasured on the CPU, for the first input. Each gave the reference's hash,\n{}\n{}", hash,
      eval::lay_out(rows, "lrrrr"));
}

std::string payoffs_table(const Records& records) {
  std::vector<Row> rows{
      {"card", "keep", "pays", "hashes/s", "honest", "in flight", "honest", "limited by"}};
  const auto rate = [](double value) { return value > 0 ? format_number(value) : "no room"; };
  for (const eval::TradeoffRecord& record : records) {
    if (record.keep == 1 || !record.penalties) continue;
    const bool bounded = record.penalties->more_than;
    for (const eval::Payoff& payoff : record.payoffs) {
      const double gain = payoff.hashes_per_second / payoff.honest_hashes_per_second;
      const std::string yes =
          std::isfinite(gain) ? fmt::format("yes, {}x", format_number(gain)) : "yes";
      rows.push_back(
          {eval::short_id(payoff.device), format_share(record.keep), payoff.pays ? yes : "no",
           (bounded ? "< " : "") + rate(payoff.hashes_per_second),
           rate(payoff.honest_hashes_per_second), bounded ? "-" : std::to_string(payoff.in_flight),
           std::to_string(payoff.honest_in_flight), bounded ? "-" : payoff.limited_by});
    }
  }
  if (rows.size() == 1) return "";
  std::stable_sort(rows.begin() + 1, rows.end(),
                   [](const Row& x, const Row& y) { return x[0] < y[0]; });
  return "\nWhether it pays: modelled ceilings, with the attack and without.\n" +
         eval::lay_out(rows, "lllrrrrl");
}

}  // namespace

std::string format_table(const Records& records) {
  const std::string payoffs = payoffs_table(records);
  return fmt::format(
      "{}\n\n{}{}{}{}\n", title_of(records.front()), penalties_table(records),
      executions_table(records), payoffs,
      payoffs.empty() || records.front().params->cost().chain_reads == 0 ? "" : replay_caveat);
}

}  // namespace gpubench::tradeoff
