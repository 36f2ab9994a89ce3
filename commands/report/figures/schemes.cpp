// The schemes side by side, at equal cost to the defender.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "commands/report/figures/lines.hpp"
#include "commands/report/naming.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

// At one count of passes, a scheme may be far from its best, and by more than another is.
bool varies_every_time_cost(const Outline& outline, std::size_t participant) {
  return std::ranges::all_of(by_scheme(outline.join), [&](Family sets) {
    std::set<std::optional<std::uint64_t>> costs;
    for (const ParameterSet& set : sets) {
      if (set.result_of(participant) != nullptr && set.login_seconds())
        costs.insert(set.params->count(set.params->scheme().time.key));
    }
    return costs.size() != 1;
  });
}

// For each scheme, the sets that no quicker set of it betters, as login time and the attacker's
// rate.
std::vector<Series> scheme_series(const Outline& outline, std::size_t participant) {
  std::vector<Series> all;
  for (const Family sets : by_scheme(outline.join)) {
    std::vector<std::pair<Coordinate, const ParameterSet*>> points;
    for (const ParameterSet& set : sets) {
      const Entry* attack = set.result_of(participant);
      if (attack != nullptr && set.login_seconds())
        points.push_back({{*set.login_seconds(), attack->rate()}, &set});
    }
    if (points.empty()) continue;
    std::ranges::sort(points, {},
                      [](const auto& point) { return std::pair(point.first.x, point.first.y); });
    const ParameterSet& first = *points.front().second;
    Series series{.label = family_label(*first.params),
                  .origin = origin_of(*outline.join.participants[participant].first),
                  .colour = Palette().next(first.params->scheme())};
    for (const auto& [point, set] : points) {
      if (!series.points.empty() && point.y >= series.points.back().y) continue;
      series.points.push_back(point);
      if (set->family != first.family) series.label = first.params->scheme().name + ", best sets";
    }
    all.push_back(std::move(series));
  }
  return all;
}

// The longest round time that every series spans. Longer logins are the ones in use.
std::optional<double> common_time(const std::vector<Series>& all) {
  double from = 0;
  double to = 1;
  for (const Series& series : all) {
    const auto [least, most] = std::ranges::minmax(series.points, {}, &Coordinate::x);
    from = std::max(from, least.x);
    to = std::min(to, most.x);
  }
  if (from >= to) return {};
  const double decade = std::pow(10, std::floor(std::log10(to)));
  for (const double multiple : {5, 2, 1}) {
    if (multiple * decade <= to && multiple * decade >= from) return multiple * decade;
  }
  return std::sqrt(from * to);
}

// On logarithmic axes. The series must span `x`.
double interpolate(const Series& series, double x) {
  for (std::size_t i = series.points.size() - 1; i > 0; --i) {
    const Coordinate& a = series.points[i - 1];
    const Coordinate& b = series.points[i];
    if (a.x == b.x || (a.x - x) * (b.x - x) > 0) continue;
    return a.y * std::pow(b.y / a.y, std::log(x / a.x) / std::log(b.x / a.x));
  }
  return series.points.front().y;
}

Figure bar_figure(Figure figure, std::vector<Bar> bars, const std::string& attacker) {
  std::ranges::stable_sort(bars, {}, &Bar::value);
  figure.x = guess_axis;
  figure.x.label += ", " + attacker;
  figure.x.log = bars.back().value > 50 * bars.front().value;
  figure.bars = std::move(bars);
  return figure;
}

void add_recommended(const Outline& outline, std::size_t participant, FigureList& drawn) {
  std::vector<Bar> bars;
  for (const ParameterSet* set : thinned(outline.recommended, 12)) {
    const Entry* attack = set->result_of(participant);
    if (attack == nullptr) continue;
    const std::string time =
        set->login_seconds() ? ", " + format_duration(*set->login_seconds()) : "";
    bars.push_back({set_label(*set->params) + time, origin_of(*attack->record), attack->rate(),
                    Palette().next(set->params->scheme())});
  }
  if (bars.size() < 2) return;
  drawn.figures.insert(
      drawn.figures.begin(),
      bar_figure({.name = "recommended",
                  .title = "The recommended sets",
                  .caption = "Each with the time of one login. Fewer guesses are better."},
                 bars, outline.label(participant)));
}

}  // namespace

void add_scheme_figures(const Outline& outline, FigureList& drawn) {
  if (!outline.attackers.empty()) add_recommended(outline, outline.attackers.front(), drawn);
  for (const std::size_t participant : thinned(outline.attackers, 16)) {
    const std::vector<Series> all = scheme_series(outline, participant);
    if (all.size() < 2) continue;
    const std::string& attacker = outline.label(participant);
    const std::string& defender = outline.label(*outline.join.defender);
    const bool ranks = varies_every_time_cost(outline, participant);
    Figure lines{
        .name = "schemes",
        .title = "The schemes against the defender's time",
        .caption = std::string(ranks ? "At any one time for a login, the lowest line leaves the "
                                       "attacker the fewest guesses. "
                                     : "These lines do not rank the schemes, since not every time "
                                       "cost was varied; `tune` ranks them. ") +
                   "A set is left out if a quicker one of its scheme leaves fewer guesses.",
        .x = {.label = "Time for one login on " + defender, .unit = Unit::seconds, .log = true},
        .y = guess_axis,
        .series = all};
    lines.y.label += ", " + attacker;
    const std::optional<double> time = ranks ? common_time(all) : std::nullopt;
    if (time) lines.markers.push_back({.label = format_duration(*time), .x = time});
    if (!drawn.offer(std::move(lines)) || !time) return;

    std::vector<Bar> bars;
    for (const Series& series : all) {
      bars.push_back({series.label, series.origin, interpolate(series, *time), *series.colour});
    }
    drawn.figures.push_back(bar_figure(
        {.name = "equal-time",
         .title = fmt::format("The schemes at equal defender time, {}", format_duration(*time)),
         .caption = fmt::format(
             "Interpolated between the two nearest sets of each scheme, for logins on {}. "
             "Fewer guesses are better.",
             defender)},
        bars, fmt::format("{}, at {} a login", attacker, format_duration(*time))));
    return;
  }
}

}  // namespace gpubench::report
