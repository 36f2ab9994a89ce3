// What `tradeoff` prints beyond the table of a report.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/report/tables.hpp"
#include "commands/report/tradeoffs.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::report {
namespace {

constexpr const char* replay_caveat =
    "The search lowers only the peak memory. Holding less of it early in a hash can pay, and both "
    "ceilings already count that.";

Table executions_of(Tradeoffs records) {
  Table table{{"hash", "keep", "peak bytes", "steps", "simulated", "time", "result"}, "lrrrrrl"};
  for (const TradeoffRecord& record : records) {
    if (!record.execution) continue;
    const Execution& execution = *record.execution;
    table.rows.push_back({subject_label(record), tradeoff::format_share(record.keep),
                          std::to_string(execution.peak_bytes), std::to_string(execution.steps),
                          std::to_string(execution.simulated_steps),
                          format_seconds(execution.seconds), execution.hash_hex});
  }
  return table;
}

Table payoffs_of(Tradeoffs records) {
  Table table{
      {"hash", "card", "keep", "pays", "hashes/s", "honest", "in flight", "honest", "limited by"},
      "llrlrrrrl",
      {},
      3};
  const auto rate = [](double value) { return value > 0 ? format_number(value) : "no room"; };
  for (const TradeoffRecord& record : records) {
    if (record.keep == 1 || !record.penalties) continue;
    for (const Payoff& payoff : record.payoffs) {
      const double gain = payoff.hashes_per_second / payoff.honest_hashes_per_second;
      const std::string yes =
          std::isfinite(gain) ? fmt::format("yes, {}x", format_number(gain)) : "yes";
      table.rows.push_back({subject_label(record), short_id(payoff.device),
                            tradeoff::format_share(record.keep), payoff.pays ? yes : "no",
                            rate(payoff.hashes_per_second), rate(payoff.honest_hashes_per_second),
                            std::to_string(payoff.in_flight),
                            std::to_string(payoff.honest_in_flight), payoff.limited_by});
    }
  }
  return table;
}

}  // namespace

Blocks tradeoff_run_blocks(Tradeoffs records) {
  Blocks blocks = tradeoff_blocks(records, false);
  List notes;
  for (const TradeoffRecord& record : records) {
    if (record.penalties && !record.reason.empty())
      notes.items.push_back(fmt::format("For {}, keeping {}: {}.", subject_label(record),
                                        tradeoff::format_share(record.keep), record.reason));
  }
  if (!notes.items.empty()) blocks.emplace_back(notes);
  add_table(blocks, "Executed",
            "Measured on the CPU, for the first input. Each gave the reference's hash.",
            executions_of(records));
  const bool replays = std::ranges::any_of(records, [](const TradeoffRecord& record) {
    return record.params && record.params->cost().chain_reads != 0;
  });
  add_table(blocks, "Whether it pays",
            fmt::format("Modelled ceilings, with the attack and without. {}",
                        replays ? replay_caveat : ""),
            payoffs_of(records));
  return blocks;
}

}  // namespace gpubench::report
