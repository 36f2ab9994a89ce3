#include "eval/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/units.hpp"
#include "eval/ceiling.hpp"
#include "eval/comparison.hpp"
#include "eval/explanation.hpp"
#include "eval/layout.hpp"
#include "eval/published.hpp"

namespace gpubench::eval {
namespace {

constexpr const char* absent = "-";

std::string with_spread(const std::string& value, const Series& series) {
  if (series.spread) return fmt::format("{} ±{:.1f}%", value, 100 * *series.spread);
  return series.samples.size() == 1 ? value + " (once)" : value;
}

std::string rate_cell(const std::optional<Series>& rate) {
  return rate ? with_spread(format_number(rate->median), *rate) : absent;
}

std::string latency_cell(const std::optional<Series>& latency) {
  return latency ? with_spread(format_seconds(latency->median), *latency) : absent;
}

std::string kind_cell(const DeviceInfo& device) {
  return device.kind == DeviceKind::gpu ? "GPU" : "CPU";
}

// The cells that every row starts with.
Row row_for(const Record& record, const Row& rest) {
  Row row{short_id(record.device.id),
          fmt::format("{} {}", name_of(record.source), kind_cell(record.device))};
  row.insert(row.end(), rest.begin(), rest.end());
  return row;
}

Row defender_row(const Record& record, const Figures& figures) {
  return row_for(record, {std::to_string(record.cores), std::to_string(figures.tuning.batch),
                          latency_cell(figures.latency), latency_cell(figures.warm_latency),
                          rate_cell(figures.rate), rate_cell(figures.warm_rate)});
}

Row attacker_row(const Record& record, const Figures& figures, const Comparison& comparison) {
  // A measured rate is a lower bound on the attacker's, and a ceiling is an upper one.
  const char* bound = record.source == Source::modelled ? "≤" : "≥";
  const double rate = figures.rate.median;
  const std::optional<Ceiling>& ceiling = figures.ceiling;
  const std::optional<Advantage> advantage = comparison.advantage(rate);
  return row_for(
      record,
      {rate_cell(figures.rate),
       figures.tuning.batch != 0 ? format_number(real(figures.tuning.batch)) : absent,
       figures.device_memory_bytes != 0 ? format_size(figures.device_memory_bytes) : absent,
       ceiling ? format_number(100 * rate / ceiling->hashes_per_second) + "%" : absent,
       ceiling ? ceiling->limited_by : absent,
       advantage ? fmt::format("{} {}×", bound, format_number(advantage->ratio)) : absent,
       advantage ? fmt::format("{} {} cores", bound, format_number(advantage->defender_cores))
                 : absent});
}

std::string role_table(const Comparison& comparison, Role role) {
  const bool defends = role == Role::defender;
  std::vector<Row> rows{defends ? Row{"defender", "source", "cores", "at once", "latency",
                                      "warm latency", "hashes/s", "warm hashes/s"}
                                : Row{"attacker", "source", "hashes/s", "in flight", "memory",
                                      "of ceiling", "limited by", "advantage", "worth"}};
  for (const Record* record : comparison.records) {
    if (record->role != role) continue;
    if (const std::optional<Figures>& figures = record->figures; figures) {
      rows.push_back(defends ? defender_row(*record, *figures)
                             : attacker_row(*record, *figures, comparison));
      if (const auto published = best_published(*record)) {
        const Record imported{.device = {.id = "  published", .kind = DeviceKind::gpu},
                              .source = Source::imported};
        const Figures reached{.rate = {.median = published->hashes_per_second},
                              .ceiling = figures->ceiling};
        Row& row = rows.emplace_back(attacker_row(imported, reached, comparison));
        row.at(6) = absent;  // what limits the ceiling need not limit that code
      }
    } else {
      // A compiler's log can be pages long. The record has all of it.
      const std::string first_line = printable(record->reason.substr(0, record->reason.find('\n')));
      rows.push_back({short_id(record->device.id),
                      fmt::format("{}: {}", name_of(record->status), first_line)});
    }
  }
  return rows.size() == 1 ? "" : lay_out(rows, defends ? "llrrrrrr" : "llrrrrlrr") + '\n';
}

std::string kept_blocks(std::uint64_t keep) {
  return keep == 1 ? "every block" : fmt::format("1 block in {}", keep);
}

std::string details(const Comparison& comparison) {
  std::vector<Row> rows;
  for (const Role role : {Role::defender, Role::attacker}) {
    for (const auto& [record, figures] : comparison.results(role)) {
      const std::vector<std::string> facts = details_of(*record);
      if (facts.empty()) continue;
      rows.push_back(
          {fmt::format("{} {}:", short_id(record->device.id), name_of(role)), join(facts, "; ")});
      if (!figures->explanation) continue;
      for (const std::string& line : describe(*figures->explanation)) {
        rows.push_back({"", printable(line)});
      }
    }
  }
  return rows.empty() ? "" : lay_out(rows, "lll") + '\n';
}

std::string device_list(std::span<const Record> records) {
  std::vector<Row> rows;
  for (const Record& record : records) {
    const DeviceInfo& device = record.device;
    Row row{short_id(device.id), kind_cell(device), printable(device.name)};
    if (row.front() != printable(device.id)) row.back() += ", as " + printable(device.id);
    if (std::ranges::find(rows, row) == rows.end()) rows.push_back(std::move(row));
  }
  return lay_out(rows, "llll");
}

}  // namespace

std::vector<std::string> details_of(const Record& record) {
  if (!record.figures) return {};
  const Figures& figures = *record.figures;
  std::vector<std::string> facts;
  if (record.role == Role::attacker && !figures.tuning.kernel.empty()) {
    facts.push_back("kernel " + figures.tuning.kernel);
  }
  if (figures.tuning.keep != 0) facts.push_back("keeps " + kept_blocks(figures.tuning.keep));
  if (figures.ceiling && figures.ceiling->keep > 1) {
    facts.push_back("the ceiling is for keeping " + kept_blocks(figures.ceiling->keep));
  } else if (figures.ceiling && figures.ceiling->kept_share < 1) {
    facts.push_back(fmt::format("the ceiling is for a trade-off that keeps {}% of the memory",
                                format_number(100 * figures.ceiling->kept_share)));
  }
  if (const auto caveat = figures.ceiling ? host_memory_caveat(*figures.ceiling) : std::nullopt)
    facts.push_back("the ceiling " + *caveat);
  if (const auto published = best_published(record))
    facts.push_back("the published rate is " + published->credit());
  if (figures.peak_memory_bytes)
    facts.push_back("peak memory " + format_size(*figures.peak_memory_bytes));
  if (figures.power && figures.power->watts > 0) {
    facts.push_back(fmt::format("{} W, {} guesses a joule", format_number(figures.power->watts),
                                format_number(figures.rate.median / figures.power->watts)));
  }
  std::vector<std::string> flags;
  for (const Warning& warning : record.warnings) flags.push_back(warning.flag);
  if (!flags.empty()) facts.push_back("flagged " + join(flags));
  return facts;
}

std::string format_table(std::span<const Record> records) {
  return device_list(records) + format_blocks(records);
}

std::string format_blocks(std::span<const Record> records) {
  std::string text;
  for (const Comparison& comparison : compare(records)) {
    text += fmt::format("\n== {} for one hash ==\n{}\n\n",
                        format_size(comparison.params->memory_bytes()),
                        wrap(comparison.params->describe()));
    text += role_table(comparison, Role::defender);
    text += role_table(comparison, Role::attacker);
    text += details(comparison);
    text += wrap(comparison.meaning()) + '\n';
  }
  return text;
}

}  // namespace gpubench::eval
