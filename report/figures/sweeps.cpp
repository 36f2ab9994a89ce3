// The figures that have the swept cost along the x axis: memory, or else the time cost.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/coordinate.hpp"
#include "core/text.hpp"
#include "document/format.hpp"
#include "records/participants.hpp"
#include "records/standing.hpp"
#include "report/naming.hpp"
#include "report/sections.hpp"

namespace gpubench::report {
namespace {

std::string uncapped_key(Record record) {
  record.options.memory_cap = unlimited;
  return participant_key(record);
}

const Axis memory_axis{.label = "Memory for one hash", .unit = Unit::bytes, .log = true};

Axis axis_of(const Params& params) {
  if (params.costly_bytes()) return memory_axis;
  // A cost that ends so low is a logarithm already.
  return {.label = fmt::format("Time cost ({})", params.swept_key()),
          .log = params.scheme().time.most > 64};
}

constexpr std::size_t black = 7;  // the defender's colour
constexpr const char* sweep_remedy = "run --memory 1MiB..1GiB:x2";

// The results of one family, by participant and then by rising cost.
using Lines = std::map<std::size_t, std::vector<const Entry*>>;

Lines lines_of(Family family) {
  Lines lines;
  for (const ParameterSet& set : family) {
    for (const Entry& entry : set.entries) {
      if (entry.ok()) lines[entry.participant].push_back(&entry);
    }
  }
  return lines;
}

// `value` gives an entry's figure, or nothing.
template <typename Value>
std::vector<Coordinate> points_of(const Lines& lines, std::size_t participant, Value value) {
  std::vector<Coordinate> points;
  if (!lines.contains(participant)) return points;
  for (const Entry* entry : lines.at(participant)) {
    const std::optional<double> y = value(*entry);
    const Params& params = *entry->record->params;
    if (y) points.push_back({real(params.costly_bytes().value_or(params.swept_cost())), *y});
  }
  return points;
}

// The chosen one first.
std::vector<std::size_t> defenders_of(const Outline& outline) {
  std::vector<std::size_t> defenders;
  for (std::size_t i = 0; i < outline.join.participants.size(); ++i) {
    if (outline.join.participants[i].first->role != Role::defender) continue;
    defenders.insert(i == outline.join.defender ? defenders.begin() : defenders.end(), i);
  }
  return defenders;
}

bool has_line(const Figure& figure) {
  return std::ranges::any_of(figure.series,
                             [](const Series& series) { return series.points.size() > 1; });
}

// The leading attackers keep their colours from one figure to the next.
std::optional<std::size_t> colour_of(const Outline& outline, std::size_t attacker) {
  for (std::size_t rank = 0; rank < std::min(black, outline.attackers.size()); ++rank) {
    if (outline.attackers[rank] == attacker) return rank;
  }
  return {};
}

Figure rate_figure(const Outline& outline, Family family) {
  const Lines lines = lines_of(family);
  const Params& params = *family.front().params;
  Figure figure{
      .title =
          fmt::format("Rate against {}: {}", params.costly_bytes() ? "memory" : "the time cost",
                      family_label(params)),
      .caption =
          "Hashes a second by attackers, and by defenders with allocation and wiping. A measured "
          "attacker is a lower bound; a dashed line is a modelled ceiling, which no code can pass.",
      .x = axis_of(params),
      .y = {.label = "Hashes a second", .unit = Unit::rate, .log = true}};
  const auto add = [&](std::size_t participant, const char* role, std::size_t colour) {
    const Origin origin = origin_of(*outline.join.participants[participant].first);
    const std::string& label = outline.label(participant);
    figure.series.push_back(
        {fmt::format("{} {}", label, origin == Origin::modelled ? "ceiling" : role), origin,
         points_of(lines, participant, [](const Entry& entry) { return entry.rate(); }), true,
         colour});
    figure.series.push_back(
        {label + " ceiling", Origin::modelled,
         points_of(lines, participant, [](const Entry& entry) { return entry.ceiling(); }), true,
         colour});
  };
  if (outline.join.defender) add(*outline.join.defender, "defender", black);
  std::size_t colour = 0;
  const auto next_colour = [&] {
    if (colour == black) ++colour;
    return colour++;
  };
  for (const std::size_t participant : outline.attackers)
    add(participant, "attacker", next_colour());
  for (const std::size_t participant : defenders_of(outline)) {
    if (participant != outline.join.defender) add(participant, "defender", next_colour());
  }
  bound_series(figure);
  return figure;
}

Figure advantage_figure(const Outline& outline) {
  Figure figure{.name = "advantage",
                .title = "Advantage against memory",
                .x = memory_axis,
                .y = {.label = "Attacker's rate ÷ defender's", .unit = Unit::ratio, .log = true},
                .markers = {{.label = "parity", .y = 1}}};
  std::vector<AdvantageCurve> curves;
  for (const AdvantageCurve& curve : outline.curves) {
    const auto has_curve = [&](Family sweep) { return sweep.front().family == curve.family; };
    if (std::ranges::any_of(outline.sweeps, has_curve)) curves.push_back(curve);
  }
  if (curves.empty()) return figure;
  figure.caption = fmt::format(
      "Against {}. Measured lines are lower bounds and dashed ones modelled upper bounds. A ring "
      "marks "
      "the memory, interpolated, from which on an attacker is no faster than the defender.",
      outline.label(*outline.join.defender));
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> colours;
  const bool one_family = std::ranges::count_if(outline.sweeps, has_memory_cost) == 1;
  if (one_family) figure.title += ": " + family_label(*curves.front().params);
  for (const AdvantageCurve& curve : curves) {
    const std::size_t own =
        colours.emplace(std::pair(curve.participant, curve.family), colours.size()).first->second;
    const std::string label =
        outline.label(curve.participant) + (curve.origin == Origin::modelled ? " ceiling" : "");
    figure.series.push_back(
        {one_family ? label : family_label(*curve.params) + ", " + label, curve.origin,
         curve.points, true,
         one_family ? colour_of(outline, curve.participant).value_or(own) : own});
  }
  bound_series(figure);
  curves.resize(figure.series.size());
  // Past two, labels would hide the lines, so they go in the key.
  const bool crowded = std::ranges::count_if(curves, [](const AdvantageCurve& curve) {
                         return parity_memory(curve.points).has_value();
                       }) > 2;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const std::optional<double> memory = parity_memory(curves[i].points);
    if (!memory) continue;
    const std::string size = format_rough_size(*memory);
    if (crowded) figure.series[i].label += ": parity at " + size;
    const std::string label = fmt::format("{}, {}", size, name_of(curves[i].origin));
    figure.markers.push_back({.label = crowded ? "" : label, .x = memory, .y = 1});
  }
  return figure;
}

// One attacker on one set, as it is given more memory.
struct Growth {
  const ParameterSet* set;
  bool on_gpu;
  Series series;
};

void add_growths(const Outline& outline, const ParameterSet& set, std::vector<Growth>& growths) {
  std::map<std::string, std::vector<const Entry*>> under_caps;
  for (const Entry& entry : set.entries) {
    const Record& record = *entry.record;
    if (!entry.ok() || record.role != Role::attacker || record.source == Source::imported) continue;
    if (record.options.memory_cap != unlimited || record.device.memory_bytes != 0) {
      under_caps[uncapped_key(record)].push_back(&entry);
    }
    if (record.figures->curve.size() < 2) continue;
    Series series{.label = outline.label(entry.participant) + ", tuning",
                  .origin = origin_of(record)};
    for (const CurvePoint& point : record.figures->curve) {
      series.points.push_back({real(point.memory_bytes), point.hashes_per_second});
    }
    growths.push_back({&set, record.device.kind == DeviceKind::gpu, series});
  }
  for (const auto& [key, entries] : under_caps) {
    if (entries.size() < 2) continue;
    const Record& first = *entries.front()->record;
    Series series{.label = shortened(first.device.id, 24) + ", capped", .origin = origin_of(first)};
    for (const Entry* entry : entries) {
      const std::uint64_t all = entry->record->device.memory_bytes;
      series.points.push_back(
          {real(std::min(entry->record->options.memory_cap, all == 0 ? unlimited : all)),
           entry->rate()});
    }
    growths.push_back({&set, first.device.kind == DeviceKind::gpu, series});
  }
}

Figure device_memory_figure(const Outline& outline) {
  constexpr std::size_t most = 6;
  std::vector<Growth> growths;
  for (const ParameterSet* set : outline.rows) {
    if (set->params->costly_bytes()) add_growths(outline, *set, growths);
  }
  if (std::ranges::any_of(growths, &Growth::on_gpu)) {
    std::erase_if(growths, [](const Growth& growth) { return !growth.on_gpu; });
  }
  Figure figure{
      .name = "device-memory",
      .title = "Rate against device memory",
      .caption =
          "Where a line still rises, more memory would buy more guesses. \"Tuning\" is the "
          "tuner's quick, unchecked trials of batch sizes; \"capped\" is whole runs under "
          "--device-memory.",
      .x = {.label = "Device memory", .unit = Unit::bytes, .log = true},
      .y = guess_axis};
  if (growths.size() > most)
    figure.caption += fmt::format(" It shows {} of {} series.", most, growths.size());
  for (Growth& growth : thinned(growths, most)) {
    std::ranges::stable_sort(growth.series.points, {}, &Coordinate::x);
    growth.series.label = set_label(*growth.set->params) + ", " + growth.series.label;
    figure.series.push_back(std::move(growth.series));
  }
  bound_series(figure);
  return figure;
}

// Of families that share an axis.
std::pair<Figure, Figure> time_and_peak(const Outline& outline,
                                        const std::vector<Family>& families) {
  Figure time{.name = "login-time",
              .title = "The defender's time against memory",
              .caption = "One login alone, with allocation and wiping.",
              .x = memory_axis,
              .y = {.label = "Time for one login", .unit = Unit::seconds, .log = true}};
  Figure peak{
      .name = "peak-memory",
      .title = "The defender's peak memory",
      .caption =
          "A program's greatest resident set for one hash, where it runs as a process of its "
          "own; otherwise the memory allocated for as many logins as its cores take at once.",
      .x = memory_axis,
      .y = {.label = "Peak memory", .unit = Unit::bytes, .log = true}};
  const std::vector<std::size_t> defenders = defenders_of(outline);
  const auto median = [](const std::optional<Samples>& series) {
    return series ? std::optional(series->median) : std::nullopt;
  };
  std::size_t colour = 0;
  std::vector<std::pair<std::string, Lines>> sweeps;
  for (const Family family : families)
    sweeps.emplace_back(family_label(*family.front().params), lines_of(family));
  for (const std::size_t participant : defenders) {
    for (const auto& sweep : sweeps) {
      const Lines& lines = sweep.second;
      const std::string label = sweep.first + ", " + outline.label(participant);
      const Origin origin = origin_of(*outline.join.participants[participant].first);
      const auto add = [&](Figure& figure, const char* suffix, auto value) {
        const auto of_entry = [&](const Entry& entry) { return value(*entry.record->figures); };
        figure.series.push_back(
            {label + suffix, origin, points_of(lines, participant, of_entry), true, colour});
        return !figure.series.back().points.empty();
      };
      const bool timed =
          add(time, "", [&](const Figures& figures) { return median(figures.latency); });
      add(peak, ", one process", [](const Figures& figures) {
        return figures.peak_memory_bytes ? std::optional(real(*figures.peak_memory_bytes))
                                         : std::nullopt;
      });
      add(peak, ", all cores", [](const Figures& figures) {
        const bool known = !figures.peak_memory_bytes && figures.device_memory_bytes > 0;
        return known ? std::optional(real(figures.device_memory_bytes)) : std::nullopt;
      });
      if (timed) ++colour;
      if (defenders.size() * families.size() > 1) continue;
      if (add(time, ", warm",
              [&](const Figures& figures) { return median(figures.warm_latency); })) {
        time.caption += " A warm one reuses its memory.";
      }
    }
  }
  bound_series(time);
  bound_series(peak);
  return {time, peak};
}

}  // namespace

void add_attack_figures(const Outline& outline, FigureList& drawn) {
  std::map<std::string, int> turns;
  for (const Family family : outline.sweeps) {
    Figure figure = rate_figure(outline, family);
    if (!has_line(figure)) continue;
    const std::string scheme = family.front().params->scheme().name;
    const int turn = ++turns[scheme];
    figure.name = "rate-" + scheme + (turn > 1 ? fmt::format("-{}", turn) : "");
    drawn.figures.push_back(std::move(figure));
  }
  if (outline.has_time_costs_alone() && std::ranges::all_of(outline.sweeps, has_memory_cost)) {
    drawn.left_out.emplace_back(
        "Rate against the time cost needs sets that differ in it alone: give run --tcost a list.");
  }
  if (!outline.has_memory_costs()) return;
  if (std::ranges::none_of(outline.sweeps, has_memory_cost) || turns.empty()) {
    drawn.left_out.push_back(fmt::format(
        "Rate against memory needs sets that differ in memory alone: {}.", sweep_remedy));
  }
  drawn.offer(
      advantage_figure(outline),
      fmt::format("The advantage against memory needs a defender and an attacker at two sizes: "
                  "{} --device cpu --device model:h100.",
                  sweep_remedy));
  drawn.offer(
      device_memory_figure(outline),
      "Rate against device memory needs a tuned attacker, or one set run under several values "
      "of --device-memory.");
}

void add_defender_figures(const Outline& outline, FigureList& drawn) {
  std::vector<Family> by_memory;
  std::map<std::string, std::vector<Family>> by_time;
  for (const Family family : outline.sweeps) {
    (has_memory_cost(family) ? by_memory : by_time[family.front().params->scheme().name])
        .push_back(family);
  }
  for (const auto& [scheme, families] : by_time) {
    Figure time = time_and_peak(outline, families).first;
    time.name += "-" + scheme;
    time.title = "The defender's time against the time cost: " + scheme;
    time.x = axis_of(*families.front().front().params);
    if (has_line(time)) drawn.figures.push_back(std::move(time));
  }
  if (!outline.has_memory_costs()) return;
  auto [time, peak] = time_and_peak(outline, by_memory);
  drawn.offer(std::move(time),
              fmt::format("The defender's time needs a defender at two sizes: {} --device cpu.",
                          sweep_remedy));
  drawn.offer(std::move(peak),
              fmt::format("Peak memory needs a measured defender at two sizes: {} --device cpu.",
                          sweep_remedy));
}

void FigureList::offer(Figure figure, std::string remedy) {
  if (has_line(figure)) {
    figures.push_back(std::move(figure));
  } else {
    left_out.push_back(std::move(remedy));
  }
}

}  // namespace gpubench::report
