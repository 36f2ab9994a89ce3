#include "commands/report/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/report/naming.hpp"
#include "commands/report/run.hpp"
#include "commands/report/sections.hpp"
#include "core/coordinate.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/modelled.hpp"
#include "measure/records/rounds.hpp"

namespace gpubench::report {
namespace {

std::string time_cell(const std::optional<Samples>& time) {
  return time ? format_duration(time->median) : absent;
}

std::string spread_cell(const Samples& series) {
  if (series.spread) return fmt::format("±{:.1f}%", 100 * *series.spread);
  return series.samples.size() == 1 ? "once" : absent;
}

Row attack_cells(const Outline& outline, const ParameterSet& set, const Entry& entry) {
  Row row{outline.label(entry.participant), source_cell(*entry.record)};
  if (!entry.ok()) {
    row.push_back(failure_cell(*entry.record));
    return row;
  }
  const auto cell = [&](std::optional<double> value, const char* unit, Origin origin) {
    return value ? bounded(origin, format_value(*value, Unit::number) + unit) : absent;
  };
  const Origin origin = origin_of(*entry.record);
  const auto published = best_published(*entry.record);
  extend(row,
         {cell(entry.rate(), "", origin), cell(entry.ceiling(), "", Origin::modelled),
          published ? cell(published->hashes_per_second, " imported", Origin::imported) : absent,
          cell(set.advantage(entry.rate()), "×", origin),
          cell(set.worth_in_cores(entry.rate()), "", origin)});
  return row;
}

Table joined_table(const Outline& outline, const std::vector<const ParameterSet*>& sets) {
  Table table{{"parameters", "memory", "login", "attacker", "source", "guesses/s", "ceiling",
               "published", "advantage", "in cores"},
              "lrrllrrrrr"};
  table.keys = 4;
  for (const ParameterSet* set : sets) {
    std::vector<Row> attacks;
    for (const Entry& entry : set->entries) {
      if (entry.record->role == Role::attacker)
        attacks.push_back(attack_cells(outline, *set, entry));
    }
    if (attacks.empty()) attacks.emplace_back(7, absent);
    for (const Row& attack : attacks) {
      const bool first = &attack == attacks.data();
      Row& row = table.rows.emplace_back(set_cells(*set, first));
      row.emplace_back(
          first ? (set->login_seconds() ? format_duration(*set->login_seconds()) : absent) : "");
      extend(row, attack);
    }
  }
  return table;
}

Table defender_table(const Outline& outline) {
  const Table head{
      {"defender", "source", "cores", "login", "warm", "logins/s", "spread", "memory × time"},
      "llrrrrrr"};
  return by_entry(
      outline.rows, head, [&](const ParameterSet& set, const Entry& entry) -> std::vector<Row> {
        const Record& record = *entry.record;
        if (record.role != Role::defender) return {};
        Row row{outline.label(entry.participant), source_cell(record)};
        if (!entry.ok()) {
          row.push_back(failure_cell(record));
          return {row};
        }
        const Figures& figures = *record.figures;
        const std::optional<Samples> latency = login_times(record);
        const double mebibytes = real(set.params->memory_bytes()) / 0x1p20;
        extend(row, {count_cell(record.cores), time_cell(latency), time_cell(figures.warm_latency),
                     format_value(entry.rate(), Unit::number), spread_cell(figures.rate),
                     latency && set.params->costly_bytes()
                         ? format_value(mebibytes * latency->median, Unit::number) + " MiB·s"
                         : absent});
        return {row};
      });
}

Table detail_table(const Outline& outline) {
  const Table head{
      {"device", "in flight", "holding", "spread", "limited by", "keeps", "with host", "details"},
      "lrrrlrrw"};
  return by_entry(
      outline.rows, head, [&](const ParameterSet& /*set*/, const Entry& entry) -> std::vector<Row> {
        if (!entry.ok()) return {};
        const Record& record = *entry.record;
        const Figures& figures = *record.figures;
        std::vector<std::string> facts = details_of(record);
        const Ceiling ceiling = figures.ceiling.value_or(Ceiling{});
        if (const auto published = best_published(record))
          facts.push_back("the published rate is " + published->credit());
        if (const auto shortcut = record.params->shortcut();
            shortcut && record.role == Role::attacker)
          facts.push_back(shortcut->explanation);
        if (entry.raised_ceiling)
          facts.push_back("today's ceiling is " + format_number(*entry.raised_ceiling));
        if (entry.passed_ceiling) facts.emplace_back("flagged above-ceiling");
        if (record.source == Source::imported) {
          facts.push_back("imported from " + record.imported_from);
          facts.insert(facts.end(), record.notes.begin(), record.notes.end());
        }
        if (facts.empty() && record.role == Role::defender) return {};
        return {
            {outline.label(entry.participant) + (record.role == Role::defender ? " defender" : ""),
             count_cell(figures.tuning.batch), size_cell(figures.device_memory_bytes),
             record.source == Source::measured ? spread_cell(figures.rate) : absent,
             ceiling.limited_by.empty() ? absent : ceiling.limited_by,
             kept_part(ceiling).value_or(absent), host_memory_gain(ceiling).value_or(absent),
             shortened(join(facts, "; "), 600)}};
      });
}

Table parity_table(const Outline& outline) {
  Table table{{"parameters", "attacker", "source", "parity at", "advantage at the least memory",
               "at the most"},
              "lllrrr"};
  for (const AdvantageCurve& curve : outline.curves) {
    const Participant& participant = outline.join.participants[curve.participant];
    if (curve.points.size() < 2 || !participant.is_gpu()) continue;
    const auto at = [&](const Coordinate& point) {
      return bounded(curve.origin, format_value(point.y, Unit::ratio)) + " at " +
             format_value(point.x, Unit::bytes);
    };
    const std::optional<double> memory = parity_memory(curve.points);
    const char* otherwise = curve.points.back().y > 1 ? "not reached" : "below the least";
    table.rows.push_back({family_label(*curve.params),
                          participant.label,
                          {std::string(name_of(curve.origin)),
                           curve.origin == Origin::measured ? Tone::plain : Tone::neutral},
                          memory ? "near " + format_rough_size(*memory) : otherwise,
                          at(curve.points.front()),
                          at(curve.points.back())});
  }
  return table;
}

}  // namespace

std::vector<std::string> details_of(const Record& record) {
  if (!record.figures) return {};
  const Figures& figures = *record.figures;
  std::vector<std::string> facts;
  if (record.role == Role::attacker && !figures.tuning.kernel.empty()) {
    facts.push_back("kernel " + figures.tuning.kernel);
  }
  if (const std::uint64_t keep = figures.tuning.keep; keep != 0) {
    facts.push_back(keep == 1 ? "keeps every block" : fmt::format("keeps 1 block in {}", keep));
  }
  if (figures.startup_seconds && figures.latency) {
    facts.push_back(fmt::format("start-up is {}, {:.0f}% of the time",
                                format_seconds(*figures.startup_seconds),
                                100 * *figures.startup_seconds / figures.latency->median));
  }
  if (is_of_rounds(figures.rate))
    facts.push_back("the spread is between " + counted(record.options.round, "round"));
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

Cell failure_cell(const Record& record) {
  const std::string why = shortened(record.reason.substr(0, record.reason.find('\n')), 300);
  return {fmt::format("{}{}{}", name_of(record.status), why.empty() ? "" : ": ", why),
          record.failed() ? Tone::bad : Tone::caution};
}

void drop_empty_columns(Table& table) {
  const std::size_t columns = table.header.size();
  std::vector<bool> used(columns);
  for (const Row& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!row[i].text.empty() && row[i].text != absent) used[i] = true;
    }
  }
  const auto runs_on = [&](const Row& row) { return row.size() < columns; };
  if (std::ranges::any_of(table.rows, runs_on)) used.back() = true;
  for (std::size_t i = columns; i-- > 0;) {
    if (used[i]) continue;
    const auto at = static_cast<std::ptrdiff_t>(i);
    table.header.erase(table.header.begin() + at);
    table.alignment.erase(i, 1);
    if (i < table.keys) --table.keys;
    for (Row& row : table.rows) {
      if (i < row.size()) row.erase(row.begin() + at);
    }
  }
}

std::vector<Cell> set_cells(const ParameterSet& set, bool first) {
  if (!first) return {"", ""};
  const std::string label = row_label(*set.params);
  return {set.recommended ? Cell("★ " + label, Tone::good) : Cell(label), memory_cell(*set.params)};
}

Cell source_cell(const Record& record) {
  return {source_label(record), record.source == Source::measured ? Tone::plain : Tone::neutral};
}

void add_table(Blocks& blocks, const std::string& heading, const std::string& legend, Table table) {
  constexpr std::size_t most_rows = 1500;
  if (table.rows.empty()) return;
  blocks.emplace_back(Heading{heading, true});
  const std::size_t rows = table.rows.size();
  table.rows.resize(std::min(rows, most_rows));
  drop_empty_columns(table);
  blocks.emplace_back(std::move(table));
  const std::string cut =
      rows > most_rows ? fmt::format(" These are the first {} of {}; -o FILE.csv has them all.",
                                     format_number(most_rows), counted(rows, "row"))
                       : "";
  if (!legend.empty() || !cut.empty())
    blocks.emplace_back(Paragraph{std::string(trimmed(legend + cut)), Voice::note});
}

Blocks recommended_table(const Outline& outline) {
  if (outline.recommended.empty()) return {};
  std::vector<std::string> flags;
  for (const ParameterSet* set : thinned(outline.recommended, 12))
    flags.push_back(set->params->describe());
  Table table = joined_table(outline, thinned(outline.recommended, 12));
  table.rows.resize(std::min<std::size_t>(table.rows.size(), 100));
  drop_empty_columns(table);
  return {std::move(table),
          Paragraph{fmt::format("★ is recommended by tune. {}", bounds_legend), Voice::note},
          Code{flags}};
}

Blocks result_tables(const Outline& outline, bool with_details) {
  Blocks blocks;
  if (outline.rows.size() < outline.join.sets.size()) {
    blocks.emplace_back(Paragraph{fmt::format("The tables list {} of {}, evenly spaced and with "
                                              "failures favoured; -o FILE.csv has them all.",
                                              format_number(real(outline.rows.size())),
                                              counted(outline.join.sets.size(), "parameter set")),
                                  Voice::note});
  }
  const bool attacked = std::ranges::any_of(
      outline.join.participants,
      [](const Participant& participant) { return participant.first->role == Role::attacker; });
  if (attacked) {
    std::string legend = bounds_legend;
    if (outline.join.defender) {
      legend += fmt::format(
          " The login and the advantage are against {}; \"in cores\" is how many of its cores "
          "would hash as fast as the attacker.",
          outline.label(*outline.join.defender));
    }
    add_table(blocks, "Attackers against the defender",
              legend + " Parameters that are not named are at their defaults.",
              joined_table(outline, outline.rows));
  }
  add_table(blocks, "Parity",
            "The memory, interpolated, from which on a GPU is no faster than the defender with all "
            "its cores.",
            parity_table(outline));
  if (!with_details && attacked) return blocks;
  add_table(
      blocks, "Defenders",
      std::string(
          "A login is one hash alone, with allocation and wiping; a warm one reuses its memory. ") +
          (outline.answer ? "For a set that tune timed, the other cores were hashing too. " : "") +
          "Memory × time is that of one login.",
      defender_table(outline));
  if (!with_details) return blocks;
  add_table(blocks, "Details",
            "A ceiling that \"keeps\" a part of the memory is that of a trade-off. It leaves out "
            "the host's "
            "memory, which could add the share under \"with host\", over PCIe.",
            detail_table(outline));
  return blocks;
}

}  // namespace gpubench::report
