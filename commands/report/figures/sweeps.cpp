// The defender's time, the attacker's rate and the advantage, against each parameter that varies.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "commands/report/figures/plot.hpp"
#include "commands/report/naming.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

// The chosen one first.
std::vector<std::size_t> defenders_of(const Outline& outline) {
  std::vector<std::size_t> defenders;
  for (std::size_t i = 0; i < outline.join.participants.size(); ++i) {
    if (outline.join.participants[i].first->role != Role::defender) continue;
    defenders.insert(i == outline.join.defender ? defenders.begin() : defenders.end(), i);
  }
  return defenders;
}

Plot::Reading reading_of(const Samples& series) {
  return {series.median, series.spread.value_or(0)};
}

Figure time_figure(const Outline& outline, const Panel& lines, const std::string& name) {
  Plot plot(outline, lines, "login-time" + name, "The defender's time",
            {.label = "Time for one login", .unit = Unit::seconds, .log = true});
  const auto median_of = [](std::optional<Samples> Figures::* member) {
    return [member](const ParameterSet& /*set*/, const Entry& entry) {
      const std::optional<Samples>& samples = (*entry.record->figures).*member;
      return samples ? std::optional(reading_of(*samples)) : std::nullopt;
    };
  };
  const std::vector<std::size_t> defenders = defenders_of(outline);
  for (const std::size_t defender : defenders) {
    for (const Line& line : lines) plot.add(line, defender, "", median_of(&Figures::latency));
  }
  const bool warm = defenders.size() * lines.size() == 1 &&
                    plot.add(lines[0], defenders[0], ", warm", median_of(&Figures::warm_latency));
  return plot.finish(
      std::string("The median time of one login alone, with allocation and wiping.") +
      (warm ? " A warm one reuses its memory." : ""));
}

Figure rate_figure(const Outline& outline, const Panel& lines, const std::string& name) {
  Plot plot(outline, lines, "rate" + name, "Rate",
            {.label = "Hashes a second", .unit = Unit::rate, .log = true});
  plot.add_attackers(
      outline.attackers, " attacker",
      [](const ParameterSet& /*set*/, Plot::Reading rate) { return std::optional(rate); });
  // Beside several lines they would only crowd the attackers.
  for (const std::size_t defender :
       lines.size() == 1 ? defenders_of(outline) : std::vector<std::size_t>()) {
    const auto rate = [](const ParameterSet& /*set*/, const Entry& entry) {
      return std::optional(reading_of(entry.record->figures->rate));
    };
    std::vector<Series>& series = plot.series();
    if (!plot.add(lines[0], defender, " defender", rate) || defender != outline.join.defender)
      continue;
    series.back().colour = black;
    std::rotate(series.begin(), series.end() - 1, series.end());
  }
  return plot.finish(
      "A measured attacker is a lower bound; a modelled ceiling is a rate that no code can pass.");
}

// Past two, labels would hide the lines, so they go in the key.
void mark_parity(Figure& figure) {
  const bool crowded = std::ranges::count_if(figure.series, [](const Series& series) {
                         return parity_memory(series.points).has_value();
                       }) > 2;
  for (Series& series : figure.series) {
    const std::optional<double> memory = parity_memory(series.points);
    if (!memory) continue;
    const std::string size = format_rough_size(*memory);
    if (crowded) series.label += ": parity at " + size;
    const std::string label = fmt::format("{}, {}", size, name_of(series.origin));
    figure.markers.push_back({.label = crowded ? "" : label, .x = memory, .y = 1});
  }
  if (figure.markers.size() > 1) {
    figure.caption +=
        " A ring marks the memory, interpolated, from which on an attacker is no "
        "faster than the defender.";
  }
}

// A CPU is shown only if no GPU is.
void add_advantage(const Outline& outline, const Panel& lines, const std::string& name,
                   FigureList& drawn) {
  if (!outline.join.defender) return;
  for (const bool on_gpu : {true, false}) {
    std::vector<std::size_t> attackers = outline.attackers;
    std::erase_if(attackers,
                  [&](std::size_t i) { return outline.join.participants[i].is_gpu() != on_gpu; });
    Plot plot(outline, lines, "advantage" + name, "Advantage",
              {.label = "Attacker's rate ÷ defender's", .unit = Unit::ratio, .log = true});
    plot.add_attackers(
        attackers, "",
        [](const ParameterSet& set, Plot::Reading rate) -> std::optional<Plot::Reading> {
          if (!set.defender) return {};
          const Plot::Reading own = reading_of(set.defender->record->figures->rate);
          return {{rate.value / own.value, std::hypot(rate.spread, own.spread)}};
        });
    const std::size_t defender = *outline.join.defender;
    Figure figure = plot.finish(fmt::format(
        "Against {}. Measured figures are lower bounds, and modelled ones upper bounds.",
        outline.label(defender)));
    figure.subject.push_back("defender: " + outline.join.participants[defender].first->device.name);
    // Far from every line, the rule would only squeeze them together.
    const auto is_near = [](const Series& series) {
      return std::ranges::min(series.points, {}, &Coordinate::y).y < 30;
    };
    if (std::ranges::any_of(figure.series, is_near)) figure.markers = {{.label = "parity", .y = 1}};
    const std::size_t before = drawn.figures.size();
    if (!drawn.offer(std::move(figure))) continue;
    for (Figure& part : std::span(drawn.figures).subspan(before)) {
      if (lines.front().key == "mcost") mark_parity(part);
    }
    return;
  }
}

// Only where it was measured: what our own code allocates is the x axis over again.
Figure peak_figure(const Outline& outline, const Panel& lines) {
  Plot plot(outline, lines, "peak-memory", "The defender's peak memory",
            {.label = "Peak memory", .unit = Unit::bytes, .log = true});
  for (const std::size_t defender : defenders_of(outline)) {
    for (const Line& line : lines) {
      plot.add(line, defender, "", [](const ParameterSet& /*set*/, const Entry& entry) {
        const std::optional<std::uint64_t> peak = entry.record->figures->peak_memory_bytes;
        return peak ? std::optional(Plot::Reading{real(*peak)}) : std::nullopt;
      });
    }
  }
  return plot.finish("The greatest resident set of a program that makes one hash.");
}

// "-lyra2-rounds-2". The cost that a scheme is usually swept along goes without saying.
std::string name_for(const Line& line, std::size_t turn) {
  std::string name = "-" + line.params().scheme().name;
  if (line.key != line.params().swept_key()) name += "-" + replaced(line.key, "_", "-");
  return turn > 1 ? fmt::format("{}-{}", name, turn) : name;
}

std::vector<Panel> choose_panels(const Outline& outline, FigureList& drawn) {
  const ReportOptions& options = outline.options;
  const std::vector<Family> schemes = by_scheme(outline.join);
  std::vector<Panel> panels;
  std::size_t left_out = 0;
  for (const Family sets : schemes) {
    const std::vector<Sweeps> all = sweeps_in(sets);
    std::vector<std::string> keys;
    for (const Sweeps& along : all) keys.push_back(along.key);
    for (const Sweeps& along : all) {
      const std::string& key = along.key;
      const bool wanted =
          options.x.empty() ? key != options.by || keys.size() == 1 : key == options.x;
      if (!wanted) continue;
      // A line along the cost has a figure to itself, in which the defender meets the attackers.
      const bool is_cost = key == sets.front().params->swept_key();
      std::vector<std::string> by = is_cost ? std::vector<std::string>() : keys;
      if (!options.by.empty()) by = {options.by};
      if (options.by == by_device) by.clear();
      const std::size_t usual = is_cost ? std::clamp<std::size_t>(6 / schemes.size(), 1, 3) : 1;
      const Panels found = panels_of(along, by, options.x.empty() ? usual : 8);
      panels.insert(panels.end(), found.chosen.begin(), found.chosen.end());
      left_out += found.lines_left_out;
    }
  }
  if (panels.empty()) {
    drawn.left_out.emplace_back(
        "A figure needs sets that differ in one parameter alone: give run a list, such as --tcost "
        "1,2,4.");
  }
  if (left_out != 0) {
    drawn.left_out.push_back(
        fmt::format("Other values of the other parameters give {}; --x and --by choose among them.",
                    counted(left_out, "more line")));
  }
  return panels;
}

}  // namespace

void add_sweep_figures(const Outline& outline, FigureList& drawn) {
  const std::vector<Panel> panels = choose_panels(outline, drawn);
  // Memory means the same in every scheme, so their times and advantages share a figure.
  Panel by_memory;
  const bool is_by_device = outline.options.by == by_device;
  std::map<std::string, std::size_t> turns;
  for (const Panel& lines : panels) {
    const std::string name = name_for(lines.front(), ++turns[name_for(lines.front(), 1)]);
    if (lines.front().key == "mcost") {
      drawn.offer(rate_figure(outline, lines, name));
      if (is_by_device) add_advantage(outline, lines, name, drawn);
      by_memory.insert(by_memory.end(), lines.begin(), lines.end());
    } else {
      drawn.offer(time_figure(outline, lines, name));
      drawn.offer(rate_figure(outline, lines, name));
      add_advantage(outline, lines, name, drawn);
    }
  }
  if (!by_memory.empty()) {
    if (!is_by_device) add_advantage(outline, by_memory, "", drawn);
    drawn.offer(time_figure(outline, by_memory, ""));
    drawn.offer(peak_figure(outline, by_memory));
  }
  if (panels.empty()) return;
  if (!outline.join.defender)
    drawn.left_out.emplace_back(
        "The time of a login and the advantage need a defender: run --from FILE --device cpu.");
  if (outline.attackers.empty())
    drawn.left_out.emplace_back(
        "The advantage needs an attacker: run --from FILE --device model:h100.");
}

}  // namespace gpubench::report
