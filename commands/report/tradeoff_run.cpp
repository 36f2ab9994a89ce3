#include "commands/report/tradeoff_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/report/tables.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::report {
namespace {

constexpr const char* replay_caveat =
    "The search lowers only the peak memory. Holding less of it early in a hash can pay, and both "
    "ceilings already count that.";

std::string number_or_dash(const std::optional<double>& value) {
  return value ? format_number(*value) : "-";
}

std::string penalty_text(double penalty, bool more_than) {
  if (!more_than) return format_number(penalty);
  const double unit = penalty < 100 ? 0.1 : 1;
  return "none within " + format_number(std::floor(penalty / unit + 1e-9) * unit);
}

std::string title_of(const TradeoffRecord& record) {
  if (!record.params)
    return fmt::format("{}, {} nodes", record.graph, format_number(real(record.nodes)));
  return fmt::format("{}{}: {}", record.graph.empty() ? "" : record.graph + " of ",
                     record.params->describe(), format_size(record.params->memory_bytes()));
}

void add_penalties(const std::vector<TradeoffRecord>& records, Blocks& blocks) {
  std::vector<Row> rows{{"keep", "source", "steps", "spread", "work", "depth", "memory x time",
                         "strategy", "next best, when tuned"}};
  List notes;
  for (const TradeoffRecord& record : records) {
    Row& row = rows.emplace_back(Row{tradeoff::format_share(record.keep)});
    if (!record.penalties) {
      row.emplace_back(fmt::format("{}: {}", name_of(record.status), record.reason));
      continue;
    }
    const Penalties& penalties = *record.penalties;
    std::string next = "-";
    if (penalties.tried.size() > 1 && !penalties.more_than) {
      const Attempt& attempt = penalties.tried[1];
      next = attempt.strategy + ", " + penalty_text(attempt.computation_penalty, attempt.more_than);
    }
    row.insert(row.end(),
               {how_found(record), penalty_text(penalties.computation, penalties.more_than),
                penalties.spread ? fmt::format("{:.1f}%", 100 * *penalties.spread) : "-",
                number_or_dash(penalties.work), number_or_dash(penalties.depth),
                number_or_dash(penalties.memory_time),
                penalties.more_than ? "-" : penalties.strategy, next});
    if (!record.reason.empty())
      notes.items.push_back(fmt::format("At {}: {}.", row.front().text, record.reason));
  }
  blocks.insert(blocks.end(), {Table{{}, "llrrrrrll", rows}, notes});
  if (std::ranges::any_of(
          records, [](const auto& each) { return each.penalties && each.penalties->more_than; })) {
    blocks.emplace_back(Paragraph{stopped_caveat, Voice::note});
  }
}

void add_executions(const std::vector<TradeoffRecord>& records, Blocks& blocks) {
  std::vector<Row> rows{{"keep", "peak bytes", "steps", "simulated", "time"}};
  std::string hash;
  for (const TradeoffRecord& record : records) {
    if (!record.execution) continue;
    const Execution& execution = *record.execution;
    hash = execution.hash_hex;
    rows.push_back({tradeoff::format_share(record.keep), std::to_string(execution.peak_bytes),
                    std::to_string(execution.steps), std::to_string(execution.simulated_steps),
                    format_seconds(execution.seconds)});
  }
  if (rows.size() == 1) return;
  blocks.insert(
      blocks.end(),
      {Paragraph{"Measured on the CPU, for the first input. Each gave the reference's hash:"},
       Code{{hash}}, Table{{}, "lrrrr", rows}});
}

void add_payoffs(const std::vector<TradeoffRecord>& records, Blocks& blocks) {
  std::vector<Row> rows{
      {"card", "keep", "pays", "hashes/s", "honest", "in flight", "honest", "limited by"}};
  const auto rate = [](double value) { return value > 0 ? format_number(value) : "no room"; };
  for (const TradeoffRecord& record : records) {
    if (record.keep == 1 || !record.penalties) continue;
    for (const Payoff& payoff : record.payoffs) {
      const double gain = payoff.hashes_per_second / payoff.honest_hashes_per_second;
      const std::string yes =
          std::isfinite(gain) ? fmt::format("yes, {}x", format_number(gain)) : "yes";
      rows.push_back({short_id(payoff.device), tradeoff::format_share(record.keep),
                      payoff.pays ? yes : "no", rate(payoff.hashes_per_second),
                      rate(payoff.honest_hashes_per_second), std::to_string(payoff.in_flight),
                      std::to_string(payoff.honest_in_flight), payoff.limited_by});
    }
  }
  if (rows.size() == 1) return;
  std::stable_sort(rows.begin() + 1, rows.end(),
                   [](const Row& x, const Row& y) { return x[0].text < y[0].text; });
  blocks.insert(blocks.end(),
                {Paragraph{"Whether it pays: modelled ceilings, with the attack and without."},
                 Table{{}, "lllrrrrl", rows}});
  if (records.front().params->cost().chain_reads != 0)
    blocks.emplace_back(Paragraph{replay_caveat, Voice::note});
}

}  // namespace

Blocks tradeoff_run_blocks(const std::vector<TradeoffRecord>& records) {
  Blocks blocks{Paragraph{title_of(records.front()), Voice::lead}};
  add_penalties(records, blocks);
  add_executions(records, blocks);
  add_payoffs(records, blocks);
  return blocks;
}

}  // namespace gpubench::report
