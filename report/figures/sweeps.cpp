// The defender's time, the attacker's rate and the advantage, against each parameter that varies.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/text.hpp"
#include "document/format.hpp"
#include "report/figures/lines.hpp"
#include "report/naming.hpp"

namespace gpubench::report {
namespace {

// Nothing if the parameter's values are names.
std::optional<double> amount_of(const Params& params, const std::string& key) {
  if (key == "mcost") return real(params.memory_bytes());
  const std::string value = params.settings().at(key);
  if (value.find_first_not_of("0123456789") != std::string::npos) return {};
  return std::stod(value);
}

std::string axis_label(const Setting& setting) {
  std::string label = setting.meaning.substr(0, setting.meaning.find_first_of(",:("));
  if (label.find(' ') == std::string::npos) label = setting.key;
  if (!label.starts_with(setting.key)) label += " (" + setting.key + ")";
  label.front() = static_cast<char>(std::toupper(label.front()));
  return label;
}

// Linear or logarithmic, whichever spreads the values more evenly; each has a tick if there is
// room.
Axis axis_of(const Panel& lines) {
  const std::string& key = lines.front().key;
  if (key == "mcost") return memory_axis;
  Axis axis{.label = axis_label(*lines.front().params().scheme().setting(key))};
  std::set<double> amounts;
  std::set<std::string> names;
  for (const Line& line : lines) {
    for (const ParameterSet* set : line.sets) {
      if (const auto amount = amount_of(*set->params, key)) {
        amounts.insert(*amount);
      } else {
        names.insert(set->params->settings().at(key));
      }
    }
  }
  axis.names.assign(names.begin(), names.end());
  if (amounts.empty()) return axis;
  const std::vector<double> values(amounts.begin(), amounts.end());
  const auto narrowest_gap = [&](auto place) {
    double gap = 1;
    for (std::size_t i = 1; i < values.size(); ++i) {
      gap = std::min(gap, (place(values[i]) - place(values[i - 1])) /
                              (place(values.back()) - place(values.front())));
    }
    return gap;
  };
  const double linear = narrowest_gap([](double value) { return value; });
  const double log =
      values.front() > 0 ? narrowest_gap([](double value) { return std::log(value); }) : 0;
  axis.log = log > linear;
  const double digits = real(format_value(values.back(), Unit::number).size());
  if (std::max(log, linear) > 0.025 * (digits + 1)) axis.ticks = values;
  return axis;
}

// One figure in the making, from the lines that it draws.
class Plot {
 public:
  Plot(const Outline& outline, const Panel& lines, std::string name, const std::string& what,
       Axis y)
      : outline_(&outline), lines_(&lines) {
    const Line& first = lines.front();
    const std::string against = first.key == "mcost"   ? "memory"
                                : first.key == "tcost" ? "the time cost"
                                                       : first.key;
    figure = {.name = std::move(name),
              .title = what + " against " + against,
              .x = axis_of(lines),
              .y = std::move(y)};
    for (Palette palette; const Line& line : lines)
      colours_.push_back(palette.next(line.params().scheme()));
    one_scheme_ = &first.params().scheme() == &lines.back().params().scheme();
    if (!one_scheme_) return;
    std::vector<std::string> notable{first.params().scheme().name};
    for (const Held& held : first.held) {
      if (!is_shared(held)) continue;
      fixed_.push_back(held.words);
      if (!held.usual) notable.push_back(held.words);
    }
    figure.subject = {join(notable, " ")};
    figure.title += ": " + figure.subject.front();
  }

  // Adds a series, unless `value` gives nothing for every entry of the participant on the line.
  template <typename Value>
  bool add(const Line& line, std::size_t participant, const std::string& suffix, Value value,
           bool is_ceiling = false) {
    const Record& record = *outline_->join.participants[participant].first;
    Series series{.origin = is_ceiling ? Origin::modelled : origin_of(record),
                  .joined = figure.x.names.empty()};
    for (const ParameterSet* set : line.sets) {
      const Entry* entry = set->result_of(participant);
      const std::optional<double> y = entry != nullptr ? value(*set, *entry) : std::nullopt;
      if (y) series.points.push_back({place_of(*set->params, line.key), *y});
    }
    if (series.points.empty()) return false;
    std::ranges::stable_sort(series.points, {}, &Coordinate::x);
    series.label = label_of(line) + outline_->label(participant) +
                   (series.origin == Origin::modelled ? " ceiling" : suffix);
    // A line has one shade. Symbols tell its devices apart, and the lines too in grey print.
    const std::size_t colour = colours_.at(static_cast<std::size_t>(&line - lines_->data()));
    const std::size_t turn = turns_.try_emplace({participant, suffix}, turns_.size()).first->second;
    series.colour = colour + hue_count * (turn / symbol_count);
    series.symbol = colour / hue_count + turn;
    figure.series.push_back(std::move(series));
    devices_.insert(outline_->label(participant) + ": " + record.device.name);
    return true;
  }

  // Each attacker's rate, and its ceiling, as `scale` makes of them.
  template <typename Scale>
  void add_attackers(std::span<const std::size_t> attackers, const std::string& suffix,
                     Scale scale) {
    for (const std::size_t attacker : attackers) {
      for (const Line& line : *lines_) {
        add(line, attacker, suffix,
            [&](const ParameterSet& set, const Entry& entry) { return scale(set, entry.rate()); });
        const auto ceiling = [&](const ParameterSet& set, const Entry& entry) {
          return entry.ceiling() ? scale(set, *entry.ceiling()) : std::nullopt;
        };
        add(line, attacker, suffix, ceiling, true);
      }
    }
  }

  // The files have no caption, so they name the hardware themselves where there is room.
  Figure finish(const std::string& caption) {
    if (devices_.size() <= 3)
      figure.subject.insert(figure.subject.end(), devices_.begin(), devices_.end());
    figure.caption = caption + (fixed_.empty() ? "" : " All have " + join(fixed_) + ".");
    return std::move(figure);
  }

  Figure figure;

 private:
  [[nodiscard]] bool is_shared(const Held& held) const {
    return one_scheme_ && std::ranges::all_of(*lines_, [&](const Line& line) {
             return std::ranges::count(line.held, held.words, &Held::words) != 0;
           });
  }

  // What tells it from the other lines.
  [[nodiscard]] std::string label_of(const Line& line) const {
    std::vector<std::string> words;
    if (!one_scheme_) words.push_back(line.params().scheme().name);
    for (const Held& held : line.held) {
      if (one_scheme_ ? !is_shared(held) : !held.usual) words.push_back(held.words);
    }
    return words.empty() ? "" : join(words, " ") + ", ";
  }

  [[nodiscard]] double place_of(const Params& params, const std::string& key) const {
    if (const auto amount = amount_of(params, key)) return *amount;
    const std::vector<std::string>& names = figure.x.names;
    return real(std::ranges::find(names, params.settings().at(key)) - names.begin());
  }

  const Outline* outline_;
  const Panel* lines_;
  bool one_scheme_ = true;
  std::vector<std::string> fixed_;
  std::set<std::string> devices_;
  std::vector<std::size_t> colours_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> turns_;
};

// The chosen one first.
std::vector<std::size_t> defenders_of(const Outline& outline) {
  std::vector<std::size_t> defenders;
  for (std::size_t i = 0; i < outline.join.participants.size(); ++i) {
    if (outline.join.participants[i].first->role != Role::defender) continue;
    defenders.insert(i == outline.join.defender ? defenders.begin() : defenders.end(), i);
  }
  return defenders;
}

Figure time_figure(const Outline& outline, const Panel& lines, const std::string& name) {
  Plot plot(outline, lines, "login-time" + name, "The defender's time",
            {.label = "Time for one login", .unit = Unit::seconds, .log = true});
  const auto median_of = [](std::optional<Samples> Figures::* member) {
    return [member](const ParameterSet& /*set*/, const Entry& entry) {
      const std::optional<Samples>& samples = (*entry.record->figures).*member;
      return samples ? std::optional(samples->median) : std::nullopt;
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
  plot.add_attackers(outline.attackers, " attacker",
                     [](const ParameterSet& /*set*/, double rate) { return std::optional(rate); });
  // Beside several lines they would only crowd the attackers.
  for (const std::size_t defender :
       lines.size() == 1 ? defenders_of(outline) : std::vector<std::size_t>()) {
    const auto rate = [](const ParameterSet& /*set*/, const Entry& entry) {
      return std::optional(entry.rate());
    };
    std::vector<Series>& series = plot.figure.series;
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
    plot.add_attackers(attackers, "",
                       [](const ParameterSet& set, double rate) { return set.advantage(rate); });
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
    if (!drawn.offer(std::move(figure))) continue;
    if (lines.front().key == "mcost") mark_parity(drawn.figures.back());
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
        return peak ? std::optional(real(*peak)) : std::nullopt;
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
    const std::vector<std::string> keys = varied_keys(sets);
    for (const std::string& key : keys) {
      const bool wanted =
          options.x.empty() ? key != options.by || keys.size() == 1 : key == options.x;
      if (!wanted) continue;
      // A line along the cost has a figure to itself, in which the defender meets the attackers.
      const bool is_cost = key == sets.front().params->swept_key();
      std::vector<std::string> by = is_cost ? std::vector<std::string>() : keys;
      if (!options.by.empty()) by = {options.by};
      const std::size_t usual = is_cost ? std::clamp<std::size_t>(6 / schemes.size(), 1, 3) : 1;
      const Panels found = panels_along(sets, key, by, options.x.empty() ? usual : 8);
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
  std::map<std::string, std::size_t> turns;
  for (const Panel& lines : panels) {
    const std::string name = name_for(lines.front(), ++turns[name_for(lines.front(), 1)]);
    const bool shares = lines.front().key == "mcost";
    if (!shares) drawn.offer(time_figure(outline, lines, name));
    drawn.offer(rate_figure(outline, lines, name));
    if (!shares) add_advantage(outline, lines, name, drawn);
    if (shares) by_memory.insert(by_memory.end(), lines.begin(), lines.end());
  }
  if (!by_memory.empty()) {
    add_advantage(outline, by_memory, "", drawn);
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
