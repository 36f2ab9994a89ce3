#include "commands/report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "commands/report/naming.hpp"
#include "commands/report/sheet.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/standing.hpp"

namespace gpubench::report {
namespace {

constexpr std::size_t most_listed = 1500;

Cell change_cell(Change change) {
  const std::array<Cell, 7> cells{{{"lost its rate", Tone::bad},
                                   {"slower", Tone::bad},
                                   {"faster", Tone::good},
                                   {"too few samples", Tone::caution},
                                   "the same",
                                   "gained a rate",
                                   {"no rate in either", Tone::neutral}}};
  return cells.at(static_cast<std::size_t>(change));
}

std::string then_and_now(const std::string& before, const std::string& after) {
  return before == after ? before : fmt::format("{} → {}", before, after);
}

std::string device_words(const Record& record) {
  std::vector<std::string> words = imposed_tuning(record);
  words.insert(words.begin(), short_id(record.device.id));
  return join(words, " ");
}

std::string rate_or_status(const Record& record) {
  return record.figures ? format_number(record.figures->rate.median)
                        : std::string(name_of(record.status));
}

Row point_cells(const Record& record, const std::string& device) {
  return {row_label(*record.params), memory_cell(*record.params), device,
          std::string(name_of(record.role)), source_cell(record)};
}

std::string summary_of(const Comparison& comparison) {
  std::map<Change, std::size_t> counts;
  for (const ComparedPoint& point : comparison.points) ++counts[point.change];
  std::vector<std::string> parts;
  for (const auto& [change, count] : counts)
    parts.push_back(fmt::format("{}: {}", change_cell(change).text, format_number(real(count))));
  std::string text = fmt::format("The runs have {} in common ({}).",
                                 counted(comparison.points.size(), "point"), join(parts, "; "));
  if (comparison.only_before.empty() && comparison.only_after.empty()) return text;
  return text + fmt::format(" Only the old run has {}, and only the new one has {}.",
                            counted(comparison.only_before.size(), "point"),
                            format_number(real(comparison.only_after.size())));
}

Table differences_of(const Comparison& comparison) {
  using Fact = std::string (*)(const Record&);
  const std::array<std::pair<const char*, Fact>, 11> facts{
      {{"build",
        [](const Record& one) { return one.provenance.version + " " + one.provenance.commit; }},
       {"device",
        [](const Record& one) {
          return fmt::format("{} ({})", device_words(one), one.device.name);
        }},
       {"driver", [](const Record& one) { return one.device.driver; }},
       {"kernel", [](const Record& one) { return one.figures ? one.figures->tuning.kernel : ""; }},
       {"kernel text",
        [](const Record& one) {
          return one.options.kernel_digest.empty() ? "built in" : one.options.kernel_digest;
        }},
       {"cores", [](const Record& one) { return count_cell(one.cores); }},
       {"host", [](const Record& one) { return one.provenance.host.name; }},
       {"processor", [](const Record& one) { return one.provenance.host.processor(); }},
       {"compiler", [](const Record& one) { return one.provenance.host.compiler; }},
       {"system", [](const Record& one) { return one.provenance.host.os; }},
       {"huge pages", [](const Record& one) { return one.provenance.host.huge_pages; }}}};
  Table table{{"what", "points", "old", "new"}, "lrww"};
  for (const auto& [name, fact] : facts) {
    std::map<std::pair<std::string, std::string>, std::size_t> found;
    for (const ComparedPoint& point : comparison.points) {
      std::pair both(fact(*point.before), fact(*point.after));
      if (both.first != both.second && !both.first.empty() && !both.second.empty())
        ++found[std::move(both)];
    }
    for (const auto& [both, count] : found)
      table.rows.push_back(
          {name, count_cell(count), shortened(both.first, 80), shortened(both.second, 80)});
  }
  return table;
}

Figure ratio_figure(const Comparison& comparison) {
  Figure figure{.name = "compare",
                .title = "The new rate over the old",
                .caption = "Each mark is one point. One above the rule has become faster.",
                .x = {.label = "Hashes a second in the old run", .unit = Unit::rate, .log = true},
                .y = {.label = "New rate over old"},
                .markers = {{.label = "no change", .y = 1}}};
  std::map<std::pair<Change, Origin>, std::vector<Coordinate>> marks;
  for (const ComparedPoint& point : comparison.points) {
    if (point.ratio && point.before->figures)
      marks[{point.change, origin_of(*point.before)}].push_back(
          {point.before->figures->rate.median, *point.ratio});
  }
  for (auto& [kind, points] : marks) {
    figure.series.push_back({change_cell(kind.first).text, kind.second, std::move(points), false,
                             static_cast<std::size_t>(kind.first)});
  }
  bound_series(figure);
  return figure;
}

// Only so many rows are made, since a page could not hold more.
void add_points(Blocks& blocks, const std::string& heading, std::string legend, Table table,
                const auto& points, const auto& cells) {
  table.header.insert(table.header.begin(), {"parameters", "memory", "device", "role", "source"});
  table.alignment.insert(0, "lrlll");
  for (const auto& point : std::span(points).first(std::min(points.size(), most_listed)))
    table.rows.push_back(cells(point));
  if (points.size() > most_listed)
    legend += fmt::format(" These are the first {}; -o FILE.csv has them all.",
                          format_number(most_listed));
  add_table(blocks, heading, legend, std::move(table));
}

std::vector<std::string> doubts_about(const Comparison& comparison) {
  std::vector<std::string> doubts;
  for (const auto& [name, side] :
       {std::pair("old", &ComparedPoint::before), {"new", &ComparedPoint::after}}) {
    const auto busy = std::ranges::count_if(
        comparison.points,
        [member = side](const ComparedPoint& point) { return (point.*member)->had_busy_host(); });
    if (busy == 0) continue;
    doubts.push_back(fmt::format(
        "The host was busy for {} of the {} run, which may be slow for that reason alone.",
        counted(static_cast<std::size_t>(busy), "point"), name));
  }
  return doubts;
}

}  // namespace

Document comparison_page(const Comparison& comparison, const std::string& old_name,
                         const std::string& new_name) {
  Document document{
      .title = "Two runs compared",
      .subtitle = fmt::format("The old run is {}, and the new one is {}.", old_name, new_name),
      .warnings = doubts_about(comparison)};
  Blocks& blocks = document.blocks;
  document.add(Paragraph{summary_of(comparison), Voice::lead});
  for (const std::string& warning : document.warnings)
    document.add(Paragraph{warning, Voice::warning});
  if (Figure figure = ratio_figure(comparison); !figure.series.empty())
    document.add(std::move(figure));
  Table differences = differences_of(comparison);
  if (differences.rows.empty())
    document.add(Paragraph{"The records name no difference of build, device, driver or host."});
  add_table(blocks, "What differs between the runs", "", std::move(differences));

  add_points(
      blocks, "Point by point",
      "Rates are hashes a second. The range holds the ratio with 99% confidence, and a point is "
      "the same "
      "if the range holds 1. It goes by the spread between rounds where a run had --repeat, and "
      "otherwise "
      "by each record's samples, which do not show a drift of the machine.",
      {{"old", "new", "ratio", "range", "change"}, "rrrrl"}, comparison.points,
      [](const ComparedPoint& point) {
        Row row = point_cells(
            *point.after, then_and_now(device_words(*point.before), device_words(*point.after)));
        const bool has_width = point.range && point.range->least < point.range->most;
        extend(row,
               {rate_or_status(*point.before), rate_or_status(*point.after),
                point.ratio ? fmt::format("{:.3f}", *point.ratio) : absent,
                has_width ? fmt::format("{:.3g} to {:.3g}", point.range->least, point.range->most)
                          : absent,
                change_cell(point.change)});
        return row;
      });
  const auto lone_cells = [](const Record* record) {
    Row row = point_cells(*record, device_words(*record));
    row.emplace_back(rate_or_status(*record));
    return row;
  };
  add_points(blocks, "Only in the old run", "", {{"hashes/s"}, "r"}, comparison.only_before,
             lone_cells);
  add_points(blocks, "Only in the new run", "", {{"hashes/s"}, "r"}, comparison.only_after,
             lone_cells);
  return document;
}

Rows comparison_rows(const Comparison& comparison, RowFormat format) {
  std::vector<ComparedPoint> points = comparison.points;
  for (const Record* record : comparison.only_before) points.push_back({.before = record});
  for (const Record* record : comparison.only_after) points.push_back({.after = record});
  const auto either = [](const ComparedPoint& point) {
    return point.after != nullptr ? point.after : point.before;
  };
  std::set<const Scheme*> used;
  for (const ComparedPoint& point : points) used.insert(&either(point)->params->scheme());
  const std::vector<std::string> columns = split(
      "scheme parameters memory_bytes role source old_device old_status old_hashes_per_second "
      "new_device new_status new_hashes_per_second ratio least_ratio most_ratio change",
      ' ');
  Sheet sheet(columns, used, format);
  for (const ComparedPoint& point : points) {
    sheet.put(*either(point)->params);
    sheet.put("role", either(point)->role);
    sheet.put("source", either(point)->source);
    for (const auto& [side, record] :
         {std::pair(std::string("old_"), point.before), {"new_", point.after}}) {
      if (record == nullptr) continue;
      sheet.put(side + "device", record->device.id);
      sheet.put(side + "status", record->status);
      if (record->figures) sheet.put(side + "hashes_per_second", record->figures->rate.median);
    }
    sheet.put("ratio", point.ratio);
    if (point.range) {
      sheet.put("least_ratio", point.range->least);
      sheet.put("most_ratio", point.range->most);
    }
    sheet.put("change", point.before == nullptr  ? "only new"
                        : point.after == nullptr ? "only old"
                                                 : change_cell(point.change).text);
    sheet.end_row();
  }
  return {.text = sheet.finish(), .warnings = doubts_about(comparison)};
}

}  // namespace gpubench::report
