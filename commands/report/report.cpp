#include "commands/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "commands/report/commands.hpp"
#include "commands/report/leaks.hpp"
#include "commands/report/naming.hpp"
#include "commands/report/sections.hpp"
#include "commands/report/stored.hpp"
#include "commands/report/tradeoffs.hpp"
#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::report {
namespace {

void add_section(Document& document, const std::string& heading, Blocks blocks) {
  if (blocks.empty()) return;
  document.add(Heading{heading});
  document.append(std::move(blocks));
}

// From the records alone, so that the same files give the same page.
std::string subtitle(const Join& join, const Results& results) {
  std::string first;
  std::string last;
  const auto note = [&](const Provenance& provenance) {
    const std::string day = provenance.date.substr(0, 10);
    if (!day.empty() && (first.empty() || day < first)) first = day;
    last = std::max(last, day);
  };
  for (const Record& record : results.records) note(record.provenance);
  for (const TradeoffRecord& record : results.tradeoffs) note(record.provenance);
  for (const LeakRecord& record : results.leaks) note(record.provenance);
  std::string text = counted(results.size(), "record");
  if (!join.sets.empty()) text += " of " + counted(join.sets.size(), "parameter set");
  if (first.empty()) return text + ".";
  return fmt::format("{}, made {}.", text,
                     first == last ? "on " + first : fmt::format("from {} to {}", first, last));
}

// The sets that a search chose are no sweep, even where some differ in one parameter.
bool is_front_alone(const Outline& outline) {
  return !outline.front.empty() && outline.options.x.empty() &&
         std::ranges::all_of(outline.join.sets, [](const ParameterSet& set) {
           return !set.defender || set.defender->record->advice;
         });
}

Blocks figure_blocks(const Outline& outline) {
  if (outline.join.sets.empty() || !outline.options.figures) return {};
  FigureList drawn;
  drawn.shows_every_line = outline.options.by == by_device;
  add_front_figures(outline, drawn);
  if (!is_front_alone(outline)) {
    add_sweep_figures(outline, drawn);
    add_heat_maps(outline, drawn);
  }
  if (outline.front.empty()) add_scheme_figures(outline, drawn);
  add_device_memory_figure(outline, drawn);
  Blocks blocks(drawn.figures.begin(), drawn.figures.end());
  if (!drawn.left_out.empty()) {
    blocks.emplace_back(Heading{"Not drawn", true});
    blocks.emplace_back(List{drawn.left_out});
  }
  return blocks;
}

// What a reader must know of how the records were joined, and where `tune` found nothing.
Blocks note_blocks(const Outline& outline) {
  Blocks blocks;
  for (const std::string& note : outline.join.notes)
    blocks.emplace_back(Paragraph{note, Voice::note});
  for (const ParameterSet* set : outline.rows) {
    if (set->advice == nullptr || set->advice->remedy.empty()) continue;
    blocks.emplace_back(
        Paragraph{fmt::format("For {}, tune found nothing that fits: {}",
                              set->params->scheme().name, shortened(set->advice->remedy, 400)),
                  Voice::note});
  }
  return blocks;
}

Blocks command_blocks(const Outline& outline, const Results& results) {
  const Join& join = outline.join;
  constexpr std::size_t most = 100;
  std::vector<HostCommands> hosts = commands_for(join);
  if (std::vector<std::string> more = tradeoff_commands(results.tradeoffs); !more.empty()) {
    if (hosts.empty() || !hosts.back().host.empty()) hosts.emplace_back();
    hosts.back().commands.insert(hosts.back().commands.begin(), more.begin(), more.end());
  }
  Blocks blocks;
  std::size_t all = 0;
  std::size_t shown = 0;
  for (auto& [host, commands] : hosts) {
    all += commands.size();
    commands.resize(
        std::min({commands.size(), most - shown, std::max<std::size_t>(most / hosts.size(), 1)}));
    shown += commands.size();
    if (commands.empty()) continue;
    blocks.emplace_back(
        Paragraph{host.empty() ? "On any machine:" : fmt::format("On {}:", shortened(host, 60))});
    blocks.emplace_back(Code{std::move(commands)});
  }
  if (shown < all) {
    blocks.emplace_back(
        Paragraph{fmt::format("These are {} of {}; -o FILE.csv has one for every record.", shown,
                              counted(all, "command")),
                  Voice::note});
  }
  if (outline.answer || !outline.front.empty()) {
    blocks.emplace_back(
        Paragraph{"To search again, add any --current, --device and fixed parameters to this:"});
    blocks.emplace_back(
        Code{{command_for(outline.answer ? std::vector{*outline.answer} : outline.front)}});
  }
  const bool runs_other_code =
      std::ranges::any_of(join.participants, [](const Participant& participant) {
        const std::string& id = participant.first->device.id;
        // lib:NAME alone loads the system's own library.
        return is_foreign_id(id) && (!id.starts_with("lib:") || id.rfind(':') != id.find(':'));
      });
  if (runs_other_code) {
    blocks.emplace_back(
        Paragraph{"A cmd:, worker:, lib: or phs: device runs the program or library that the "
                  "record names, so "
                  "read it first.",
                  Voice::note});
  }
  return blocks;
}

}  // namespace

Document make_report(const Results& results, const ReportOptions& options) {
  const Outline outline(results, options);
  Document document{.title = "The cost of a login, and of a guess",
                    .subtitle = subtitle(outline.join, results),
                    .warnings = doubts(outline.join, results)};
  const Blocks stored = stored_section(advice::audit(results, options.rents()), false);
  document.append(stored);
  if (!stored.empty() && !outline.join.sets.empty()) document.add(Heading{"What was measured"});
  document.append(outline.front.empty() ? conclusion(outline) : front_conclusion(outline));
  if (outline.join.sets.empty()) document.append(tradeoff_conclusion(results.tradeoffs));
  document.append(outline.front.empty() ? recommended_table(outline) : front_table(outline));
  for (const std::string& warning : thinned(document.warnings, 20))
    document.add(Paragraph{warning, Voice::warning});
  document.append(note_blocks(outline));

  add_section(document, "Figures", figure_blocks(outline));
  constexpr std::size_t most_sets_printed_whole = 12;
  const bool is_cut = options.is_printed && outline.join.sets.size() > most_sets_printed_whole;
  if (!is_front_alone(outline)) add_section(document, "Results", result_tables(outline, !is_cut));
  add_section(document, "The price of a search", price_tables(outline));
  add_section(document, "Using less memory", tradeoff_blocks(results.tradeoffs, options.figures));
  add_section(document, "What a side channel gives away", leak_blocks(results.leaks));
  document.append(hardware_section(outline.join));
  if (is_cut) {
    document.add(
        Paragraph{"With -o FILE.html or -o FILE.md, the report also has each record's details, and "
                  "the commands that repeat the runs.",
                  Voice::note});
  } else if (options.commands) {
    add_section(document, "To repeat", command_blocks(outline, results));
  }
  return document;
}

}  // namespace gpubench::report
