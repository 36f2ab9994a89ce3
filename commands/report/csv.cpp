#include <fmt/core.h>

#include <cmath>

#include "commands/report/commands.hpp"
#include "commands/report/price.hpp"
#include "commands/report/report.hpp"
#include "commands/report/sheet.hpp"
#include "commands/report/tradeoffs.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/join.hpp"
#include "measure/records/modelled.hpp"
#include "measure/records/standing.hpp"

namespace gpubench::report {
namespace {

std::vector<std::string> columns_for(const Results& results, const ReportOptions& options) {
  std::vector<std::string> columns = split(
      "scheme parameters memory_bytes recommended role device device_name kind host source status "
      "reason "
      "hashes_per_second spread ceiling_hashes_per_second limited_by latency_seconds "
      "warm_latency_seconds "
      "memory_time_byte_seconds peak_memory_bytes cores batch device_memory_bytes defender "
      "defender_hashes_per_second defender_latency_seconds advantage defender_cores",
      ' ');
  if (!options.prices.empty()) {
    columns.emplace_back("guesses_per_dollar");
    for (const int exponent : search_exponents) {
      columns.push_back(fmt::format("seconds_2^{}", exponent));
      columns.push_back(fmt::format("dollars_2^{}", exponent));
    }
  }
  if (!results.tradeoffs.empty()) {
    columns.insert(columns.end(), {"graph", "keep", "strategy", "computation_penalty", "more_than",
                                   "depth_penalty", "memory_time_ratio", "caveat"});
  }
  columns.insert(columns.end(),
                 {"flags", "imported_from", "version", "commit", "date", "command",
                  "todays_ceiling_hashes_per_second", "with_host_memory_hashes_per_second",
                  "published_hashes_per_second", "published_source"});
  std::set<const Scheme*> used;
  for (const Record& record : results.records) used.insert(&record.params->scheme());
  for (const TradeoffRecord& record : results.tradeoffs) {
    if (record.params) used.insert(&record.params->scheme());
  }
  std::ranges::move(parameter_columns(used), std::back_inserter(columns));
  return columns;
}

template <typename AnyRecord>
void put_outcome(Sheet& sheet, const AnyRecord& record) {
  sheet.text("source", name_of(record.source));
  sheet.text("status", name_of(record.status));
  sheet.text("reason", record.reason);
  sheet.text("host", record.provenance.host.name);
  sheet.text("version", record.provenance.version);
  sheet.text("commit", record.provenance.commit);
  sheet.text("date", record.provenance.date);
  sheet.text("command", command_for(record));
}

void put_figures(Sheet& sheet, const Record& record, const Figures& figures) {
  sheet.number("hashes_per_second", figures.rate.median);
  sheet.number("spread", figures.rate.spread);
  if (figures.ceiling) {
    sheet.number("ceiling_hashes_per_second", figures.ceiling->hashes_per_second);
    sheet.text("limited_by", figures.ceiling->limited_by);
    if (const double rate = figures.ceiling->with_host_memory; rate > 0)
      sheet.number("with_host_memory_hashes_per_second", rate);
  }
  if (const auto published = best_published(record)) {
    sheet.number("published_hashes_per_second", published->hashes_per_second);
    sheet.text("published_source", published->credit());
  }
  const std::optional<std::uint64_t> bytes = record.params->costly_bytes();
  if (figures.latency) {
    sheet.number("latency_seconds", figures.latency->median);
    if (bytes) sheet.number("memory_time_byte_seconds", real(*bytes) * figures.latency->median);
  } else if (bytes && record.role == Role::attacker && figures.device_memory_bytes != 0) {
    sheet.number("memory_time_byte_seconds",
                 real(figures.device_memory_bytes) / figures.rate.median);
  }
  if (figures.warm_latency) sheet.number("warm_latency_seconds", figures.warm_latency->median);
  sheet.count("peak_memory_bytes", figures.peak_memory_bytes.value_or(0));
  sheet.count("batch", figures.tuning.batch);
  sheet.count("device_memory_bytes", figures.device_memory_bytes);
}

void put_price(Sheet& sheet, double rate, double price) {
  sheet.number("guesses_per_dollar", guesses_per_dollar(rate, price));
  for (const int exponent : search_exponents) {
    const Search search = search_of(std::ldexp(1, exponent), rate, price);
    sheet.number(fmt::format("seconds_2^{}", exponent), search.seconds);
    sheet.number(fmt::format("dollars_2^{}", exponent), search.dollars);
  }
}

void put_entry(Sheet& sheet, const Join& join, const ParameterSet& set, const Entry& entry,
               const ReportOptions& options) {
  const Record& record = *entry.record;
  const bool is_gpu = record.device.kind == DeviceKind::gpu;
  put_params(sheet, *set.params);
  put_outcome(sheet, record);
  sheet.flag("recommended", set.recommended);
  sheet.text("role", name_of(record.role));
  sheet.text("device", record.device.id);
  sheet.text("device_name", record.device.name);
  sheet.text("kind", name_of(record.device.kind));
  sheet.count("cores", record.cores);
  sheet.text("imported_from", record.imported_from);
  std::vector<std::string> flags;
  for (const Warning& warning : record.warnings) flags.push_back(warning.flag);
  if (entry.passed_ceiling) flags.emplace_back("above-ceiling");
  sheet.number("todays_ceiling_hashes_per_second", entry.raised_ceiling);
  sheet.text("flags", gpubench::join(flags, " "));
  if (!record.figures) return;
  put_figures(sheet, record, *record.figures);
  if (record.role != Role::attacker) return;
  if (set.defender) {
    sheet.text("defender", join.participants[set.defender->participant].label);
    sheet.number("defender_hashes_per_second", set.defender->rate());
    sheet.number("defender_latency_seconds", set.latency());
    sheet.number("advantage", set.advantage(entry.rate()));
    sheet.number("defender_cores", set.worth_in_cores(entry.rate()));
  }
  if (const auto price = price_of(options.prices, record.device); price && is_gpu)
    put_price(sheet, entry.rate(), *price);
}

void put_tradeoff(Sheet& sheet, const TradeoffRecord& record) {
  if (record.params) put_params(sheet, *record.params);
  put_outcome(sheet, record);
  sheet.text("role", "tradeoff");
  sheet.text("graph", record.graph);
  sheet.number("keep", record.keep);
  sheet.text("caveat", tradeoff_caveat);
  if (!record.penalties) return;
  sheet.text("strategy", record.penalties->strategy);
  sheet.number("computation_penalty", record.penalties->computation);
  sheet.flag("more_than", record.penalties->more_than);
  sheet.number("depth_penalty", record.penalties->depth);
  sheet.number("memory_time_ratio", record.penalties->memory_time);
}

}  // namespace

Csv make_csv(const Results& results, const ReportOptions& options) {
  const Join join = join_records(results.records, options.defender);
  Sheet sheet(columns_for(results, options));
  for (const ParameterSet& set : join.sets) {
    for (const Entry& entry : set.entries) {
      put_entry(sheet, join, set, entry, options);
      sheet.end_row();
    }
  }
  for (const TradeoffRecord* record : standing_tradeoffs(results.tradeoffs)) {
    put_tradeoff(sheet, *record);
    sheet.end_row();
  }
  return {.text = sheet.finish(), .notes = join.notes, .warnings = doubts(join, results)};
}

}  // namespace gpubench::report
