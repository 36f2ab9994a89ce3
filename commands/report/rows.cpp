#include <fmt/core.h>

#include <cmath>

#include "commands/report/commands.hpp"
#include "commands/report/sheet.hpp"
#include "commands/report/tradeoffs.hpp"
#include "core/text.hpp"
#include "measure/records/files/record_fields.hpp"
#include "measure/records/modelled.hpp"
#include "measure/records/standing.hpp"

namespace gpubench::report {
namespace {

// A column that has the key of a record's field is filled from that field.
Sheet sheet_for(const Results& results, const ReportOptions& options, RowFormat format) {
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
  if (!results.leaks.empty()) columns.insert(columns.end(), {"leak", "work_share", "memory_share"});
  columns.insert(columns.end(),
                 {"flags", "imported_from", "version", "commit", "date", "command",
                  "todays_ceiling_hashes_per_second", "with_host_memory_hashes_per_second",
                  "published_hashes_per_second", "published_source"});
  std::set<const Scheme*> used;
  for (const Record& record : results.records) used.insert(&record.params->scheme());
  for (const TradeoffRecord& record : results.tradeoffs) {
    if (record.params) used.insert(&record.params->scheme());
  }
  for (const LeakRecord& record : results.leaks) used.insert(&record.params->scheme());
  return {columns, used, format};
}

auto filler_of(Sheet& sheet) {
  return [&](const char* key, const auto& value, auto... /*rule*/) { sheet.put(key, value); };
}

void put_record(Sheet& sheet, const auto& record) {
  if (record.params) sheet.put(*record.params);
  each_field(for_listing(record), filler_of(sheet));
  sheet.put("host", record.provenance.host.name);
  sheet.put("command", command_for(record));
}

void put_figures(Sheet& sheet, const Record& record, Figures& figures) {
  each_field(figures, filler_of(sheet));
  each_series(figures,
              [&](const char* key, const char* /*name*/, const std::optional<Samples>& series) {
                if (series) sheet.put(key, series->median);
              });
  if (figures.ceiling) {
    each_headline(*figures.ceiling, filler_of(sheet));
    if (const double rate = figures.ceiling->with_host_memory; rate > 0)
      sheet.put("with_host_memory_hashes_per_second", rate);
  }
  if (const auto published = best_published(record)) {
    sheet.put("published_hashes_per_second", published->hashes_per_second);
    sheet.put("published_source", published->credit());
  }
  const std::optional<std::uint64_t> bytes = record.params->costly_bytes();
  if (figures.latency) {
    if (bytes) sheet.put("memory_time_byte_seconds", real(*bytes) * figures.latency->median);
  } else if (bytes && record.role == Role::attacker && figures.device_memory_bytes != 0) {
    sheet.put("memory_time_byte_seconds", real(figures.device_memory_bytes) / figures.rate.median);
  }
}

void put_price(Sheet& sheet, double rate, double price) {
  sheet.put("guesses_per_dollar", guesses_per_dollar(rate, price));
  for (const int exponent : search_exponents) {
    const SearchCost search = search_of(std::ldexp(1, exponent), rate, price);
    sheet.put(fmt::format("seconds_2^{}", exponent), search.seconds);
    sheet.put(fmt::format("dollars_2^{}", exponent), search.dollars);
  }
}

void put_entry(Sheet& sheet, const Join& join, const ParameterSet& set, const Entry& entry,
               const ReportOptions& options) {
  const Record& record = *entry.record;
  const bool is_gpu = record.device.kind == DeviceKind::gpu;
  put_record(sheet, record);
  sheet.put("recommended", set.recommended);
  sheet.put("device", record.device.id);
  sheet.put("device_name", record.device.name);
  sheet.put("kind", record.device.kind);
  std::vector<std::string> flags;
  for (const Warning& warning : record.warnings) flags.push_back(warning.flag);
  if (entry.passed_ceiling) flags.emplace_back("above-ceiling");
  sheet.put("todays_ceiling_hashes_per_second", entry.raised_ceiling);
  sheet.put("flags", gpubench::join(flags, " "));
  if (!record.figures) return;
  put_figures(sheet, record, for_listing(*record.figures));
  if (record.role != Role::attacker) return;
  if (set.defender) {
    sheet.put("defender", join.participants[set.defender->participant].label);
    sheet.put("defender_hashes_per_second", set.defender->rate());
    sheet.put("defender_latency_seconds", set.latency());
    sheet.put("advantage", set.advantage(entry.rate()));
    sheet.put("defender_cores", set.worth_in_cores(entry.rate()));
  }
  if (const auto price = price_of(options.prices, record.device); price && is_gpu)
    put_price(sheet, entry.rate(), *price);
}

void put_tradeoff(Sheet& sheet, const TradeoffRecord& record) {
  put_record(sheet, record);
  sheet.put("role", "tradeoff");
  sheet.put("caveat", tradeoff_caveat);
  if (!record.penalties) return;
  Penalties penalties = *record.penalties;
  penalties.spread.reset();  // the column is that of a rate
  each_field(penalties, filler_of(sheet));
  sheet.put("memory_time_ratio", penalties.memory_time);
}

}  // namespace

Rows make_rows(const Results& results, const ReportOptions& options, RowFormat format) {
  const Join join = join_records(results.records, options.defender);
  Sheet sheet = sheet_for(results, options, format);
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
  for (const LeakRecord& record : results.leaks) {
    for (const LeakCeiling& card : record.ceilings) {
      sheet.put(*record.params);
      each_field(for_listing(record), filler_of(sheet));
      sheet.put("role", "leak");
      sheet.put("device", card.device);
      sheet.put("ceiling_hashes_per_second", card.hashes_per_second);
      sheet.end_row();
    }
  }
  return {.text = sheet.finish(), .notes = join.notes, .warnings = doubts(join, results)};
}

}  // namespace gpubench::report
