#include "commands/report/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/report/naming.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench::report {

namespace {

constexpr std::size_t most_sets_in_full = 3;

std::string with_spread(const std::optional<Samples>& samples, std::string (*format)(double)) {
  if (!samples) return absent;
  const std::string value = format(samples->median);
  if (samples->spread) return fmt::format("{} ±{:.1f}%", value, 100 * *samples->spread);
  return samples->samples.size() == 1 ? value + " (once)" : value;
}

std::string bounded_or_absent(Origin origin, std::optional<double> value, const char* unit = "") {
  return value ? bounded(origin, format_number(*value) + unit) : absent;
}

Row defender_cells(const Record& record) {
  const Figures& figures = *record.figures;
  return {std::to_string(record.cores),
          std::to_string(figures.tuning.batch),
          with_spread(figures.latency, format_duration),
          with_spread(figures.warm_latency, format_duration),
          with_spread(figures.rate, format_number),
          with_spread(figures.warm_rate, format_number)};
}

Row attacker_cells(const ParameterSet& set, const Figures& figures, Origin origin) {
  const double rate = figures.rate.median;
  const std::optional<Ceiling>& ceiling = figures.ceiling;
  return {with_spread(figures.rate, format_number), count_cell(figures.tuning.batch),
          size_cell(figures.device_memory_bytes),
          ceiling ? format_number(100 * rate / ceiling->hashes_per_second) + "%" : absent,
          // What limits the ceiling need not limit other people's code.
          ceiling && origin != Origin::imported ? ceiling->limited_by : absent,
          bounded_or_absent(origin, set.advantage(rate), "×"),
          bounded_or_absent(origin, set.worth_in_cores(rate), " cores")};
}

std::vector<std::string> explanation_lines(const Explanation& explanation) {
  std::vector<std::string> facts{
      format_number(real(explanation.resident)) + " hashes resident",
      fmt::format("{} GB/s by the kernel's formula, before caches",
                  format_number(explanation.traffic_bytes_per_second / 1e9))};
  if (explanation.cycles_per_step > 0) {
    facts.push_back(fmt::format("{} cycles a step at {} {} MHz",
                                format_number(explanation.cycles_per_step),
                                explanation.clock_source == "nvml" ? "NVML's" : "the stated",
                                format_number(explanation.clock_hertz / 1e6)));
  }
  return {join(facts, "; "), "held below the ceiling by " + explanation.reason};
}

Blocks set_in_full(const Outline& outline, const ParameterSet& set) {
  Table defenders{{"defender", "source", "cores", "at once", "latency", "warm latency", "hashes/s",
                   "warm hashes/s"},
                  "llrrrrrr"};
  Table attackers{{"attacker", "source", "hashes/s", "in flight", "memory", "of ceiling",
                   "limited by", "advantage", "worth"},
                  "llrrrrlrr"};
  Table details{.alignment = "lw"};
  for (const Entry& entry : set.entries) {
    const Record& record = *entry.record;
    const std::string& label = outline.label(entry.participant);
    const bool defends = record.role == Role::defender;
    Row& row = (defends ? defenders : attackers).rows.emplace_back(Row{label});
    if (!entry.ok()) {
      row.push_back(failure_cell(record));
      continue;
    }
    const Figures& figures = *record.figures;
    row.push_back(source_cell(record));
    extend(row, defends ? defender_cells(record) : attacker_cells(set, figures, origin_of(record)));
    if (const auto published = best_published(record)) {
      const Figures reached{.rate = {.median = published->hashes_per_second},
                            .ceiling = figures.ceiling};
      extend(attackers.rows.emplace_back(Row{"  published", "imported GPU"}),
             attacker_cells(set, reached, Origin::imported));
      details.rows.push_back({label + " published:", published->credit()});
    }
    std::vector<std::string> facts = details_of(record);
    if (const auto kept = kept_part(figures.ceiling.value_or(Ceiling{})))
      facts.push_back(
          fmt::format("the ceiling is for a trade-off that keeps {} of the memory", *kept));
    if (!facts.empty())
      details.rows.push_back(
          {fmt::format("{} {}:", label, name_of(record.role)), join(facts, "; ")});
    if (!figures.explanation) continue;
    for (const std::string& line : explanation_lines(*figures.explanation))
      details.rows.push_back({"", line});
  }
  Blocks blocks{Heading{set.params->costly_bytes() ? set.params->swept_text() + " for one hash"
                                                   : set_label(*set.params)},
                Paragraph{set.params->describe()}};
  for (const Table* table : {&defenders, &attackers, &details}) {
    if (!table->rows.empty()) blocks.emplace_back(*table);
  }
  blocks.emplace_back(Paragraph{meaning_of(outline, set)});
  return blocks;
}

Table device_list(const Outline& outline) {
  Table table{.alignment = "llw"};
  std::set<std::string> listed_ids;
  for (const Participant& participant : outline.join.participants) {
    const DeviceInfo& device = participant.first->device;
    if (!listed_ids.insert(device.id).second) continue;
    const std::string id = short_id(device.id);
    table.rows.push_back(
        {id, std::string(kind_of(device)),
         id == printable(device.id) ? device.name : device.name + ", as " + device.id});
  }
  return table;
}

// A defender's login and rate, or an attacker's rate, published rate and advantage.
Row sweep_cells(const ParameterSet& set, std::size_t participant, Role role) {
  const auto entry = std::ranges::find(set.entries, participant, &Entry::participant);
  Row cells(role == Role::defender ? 2 : 3, absent);
  if (entry == set.entries.end()) return cells;
  const Record& record = *entry->record;
  if (!entry->ok()) {
    cells.front() = std::string(name_of(record.status));
    return cells;
  }
  if (role == Role::defender) {
    const std::optional<Samples>& latency = record.figures->latency;
    return {latency ? format_duration(latency->median) : absent, format_number(entry->rate())};
  }
  const auto published = best_published(record);
  return {bounded_or_absent(origin_of(record), entry->rate()),
          published ? bounded_or_absent(Origin::imported, published->hashes_per_second) : absent,
          bounded_or_absent(origin_of(record), set.advantage(entry->rate()), "×")};
}

Table sweep_table(const Outline& outline) {
  const std::vector<Participant>& participants = outline.join.participants;
  Table table{{"parameters", "mcost", "memory"}};
  for (const Family family : outline.families) {
    for (const ParameterSet& set : family) {
      const std::optional<std::uint64_t> mcost = set.params->count("mcost");
      Row& row = table.rows.emplace_back(Row{row_label(*set.params),
                                             mcost ? std::to_string(*mcost) : absent,
                                             memory_cell(*set.params)});
      for (std::size_t at = 0; at < participants.size(); ++at)
        extend(row, sweep_cells(set, at, participants[at].first->role));
    }
  }
  // Each column's title has three lines: whose figure it is, of what kind, and what it is.
  for (const Participant& participant : participants) {
    const auto titles = participant.first->role == Role::defender
                            ? std::vector{"login", "logins/s"}
                            : std::vector{"guesses/s", "published", "advantage"};
    for (const char* title : titles) {
      const bool first = title == titles.front();
      table.header.push_back(
          fmt::format("{}\n{}\n{}", first ? participant.label : "",
                      first ? name_of(participant.first->source)
                            : (title == std::string_view("published") ? "imported" : ""),
                      title));
    }
  }
  table.alignment = "l" + std::string(table.header.size() - 1, 'r');
  drop_empty_columns(table);
  std::vector<Row> titles(3, Row(table.header.size()));
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    const std::vector<std::string> lines = split(table.header[column], '\n');
    for (std::size_t line = 0; line < lines.size(); ++line)
      titles[3 - lines.size() + line][column] = lines[line];
  }
  table.header.clear();
  table.rows.insert(table.rows.begin(), titles.begin(), titles.end());
  return table;
}

// What a row has no room for, once for each participant.
List sweep_notes(const Outline& outline) {
  std::map<std::pair<std::size_t, std::string_view>, std::string> notes;
  for (const ParameterSet& set : outline.join.sets) {
    for (const Entry& entry : set.entries) {
      const Record& record = *entry.record;
      const auto note = [&](std::string_view kind, const std::string& words) {
        const auto [known, is_new] = notes.try_emplace({entry.participant, kind});
        if (is_new) known->second = place_of(record) + ": " + words;
      };
      if (!entry.ok()) note(name_of(record.status), failure_cell(record).text);
      if (const auto shortcut = set.params->shortcut(); shortcut && record.role == Role::attacker)
        note("shortcut", shortcut->explanation);
      if (!entry.ok() || !record.figures->ceiling) continue;
      if (const auto caveat = host_memory_caveat(*record.figures->ceiling))
        note("host", "the ceiling " + *caveat);
      if (const auto published = best_published(record))
        note("published", "the published rate is " + published->credit());
    }
  }
  List list;
  for (const auto& [key, note] : notes) list.items.push_back(note);
  return list;
}

}  // namespace

Blocks run_blocks(const Results& results) {
  const Outline outline(results, {});
  const std::vector<ParameterSet>& sets = outline.join.sets;
  if (sets.empty()) return {};
  Blocks blocks{device_list(outline)};
  if (sets.size() <= most_sets_in_full) {
    for (const ParameterSet& set : sets)
      std::ranges::move(set_in_full(outline, set), std::back_inserter(blocks));
  }
  if (sets.size() == 1) return blocks;

  blocks.emplace_back(Heading{"Side by side"});
  std::string legend = bounds_legend;
  if (outline.join.defender && !outline.attackers.empty())
    legend += fmt::format(" Advantages are against {}.", outline.label(*outline.join.defender));
  if (sets.size() > most_sets_in_full) {
    legend +=
        " Each note is for the first point that it applies to; -o FILE and report FILE give every "
        "point in full.";
  }
  blocks.emplace_back(Paragraph{legend, Voice::note});
  if (sets.size() > most_sets_in_full) blocks.emplace_back(sweep_notes(outline));
  blocks.emplace_back(sweep_table(outline));
  return blocks;
}

std::string place_of(const Record& record) {
  return fmt::format("{} as {}, {} at {}", short_id(record.device.id), name_of(record.role),
                     record.params->scheme().name, record.params->swept_text());
}

std::vector<std::string> warnings_of(std::span<const Record> records) {
  std::vector<std::string> lines;
  std::map<std::string, std::pair<std::size_t, std::size_t>>
      kinds;  // its line, and its other records
  for (const Record& record : records) {
    for (const Warning& warning : record.warnings) {
      const auto [kind, is_new] = kinds.try_emplace(warning.flag, lines.size(), 0);
      if (is_new) lines.push_back(place_of(record) + ": " + warning.message);
      if (!is_new) ++kind->second.second;
    }
  }
  for (const auto& [flag, kind] : kinds) {
    if (kind.second != 0)
      lines[kind.first] +=
          fmt::format(" (flagged {} in {} too)", flag, counted(kind.second, "other record"));
  }
  return lines;
}

}  // namespace gpubench::report
