#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "commands/report/naming.hpp"
#include "commands/report/sections.hpp"
#include "core/text.hpp"

namespace gpubench::report {
namespace {

constexpr std::size_t most_sets = 500;
constexpr std::size_t most_entries = 1000;

int standing(const Participant& participant) {
  if (!participant.is_gpu()) return 0;
  if (participant.first->source == Source::imported) return 1;
  return participant.first->source == Source::modelled ? 2 : 3;
}

// Within a standing, a card that the user priced comes first, or else the one that `tune` ranked
// against; then the one with more results; and then the faster for its price.
std::vector<std::size_t> rank_attackers(const Join& join, const Prices& prices) {
  std::set<std::string> ranked_against;
  std::vector<double> speed(join.participants.size());
  for (const ParameterSet& set : join.sets) {
    if (set.recommended) ranked_against.insert(set.advice->against);
    for (const Entry& entry : set.entries) {
      if (entry.ok()) speed[entry.participant] += std::log(entry.rate());
    }
  }
  std::vector<std::size_t> attackers;
  for (std::size_t i = 0; i < join.participants.size(); ++i) {
    const Participant& participant = join.participants[i];
    if (participant.first->role == Role::attacker && participant.results > 0)
      attackers.push_back(i);
  }
  std::ranges::stable_sort(attackers, std::greater{}, [&](std::size_t i) {
    const Participant& one = join.participants[i];
    const std::optional<double> price = price_of(prices, one.first->device);
    return std::tuple(standing(one), price.has_value(),
                      !price && ranked_against.contains(one.first->device.id), one.results,
                      speed[i] - real(one.results) * std::log(price.value_or(1)));
  });
  return attackers;
}

std::vector<Family> families_of(Family sets) {
  std::vector<Family> families;
  while (!sets.empty()) {
    std::size_t size = 1;
    while (size < sets.size() && sets[size].family == sets.front().family) ++size;
    families.push_back(sets.first(size));
    sets = sets.subspan(size);
  }
  return families;
}

// Recommended sets first. Of the rest, those with a failure are never crowded out by the others.
std::vector<const ParameterSet*> choose_rows(const Join& join) {
  std::vector<const ParameterSet*> rows;
  std::vector<const ParameterSet*> failed;
  std::vector<const ParameterSet*> others;
  std::size_t entries = 0;
  for (const ParameterSet& set : join.sets) {
    entries += set.entries.size();
    const bool fails =
        std::ranges::any_of(set.entries, [](const Entry& entry) { return entry.record->failed(); });
    (set.recommended ? rows : (fails ? failed : others)).push_back(&set);
  }
  if (entries == 0) return rows;
  const std::size_t most =
      std::clamp<std::size_t>(most_entries * join.sets.size() / entries, 2, most_sets);
  failed = thinned(failed, most - std::min(most / 2, others.size()));
  others = thinned(others, most - failed.size());
  std::ranges::merge(failed, others, std::back_inserter(rows));
  return rows;
}

std::vector<AdvantageCurve> advantage_curves(const Join& join) {
  std::map<std::tuple<std::size_t, std::size_t, Origin>, AdvantageCurve> curves;
  for (const ParameterSet& set : join.sets) {
    // More time costs both sides alike, so only memory can bring parity.
    if (!set.defender || !set.params->costly_bytes()) continue;
    const auto add = [&](std::size_t participant, Origin origin, double rate) {
      AdvantageCurve& curve = curves[{set.family, participant, origin}];
      if (!curve.params) curve = {participant, set.family, set.params, origin, {}};
      curve.points.push_back({real(set.params->memory_bytes()), rate / set.defender->rate()});
    };
    for (const Entry& entry : set.entries) {
      if (entry.record->role != Role::attacker || !entry.ok()) continue;
      add(entry.participant, origin_of(*entry.record), entry.rate());
      if (const auto ceiling = entry.ceiling()) add(entry.participant, Origin::modelled, *ceiling);
    }
  }
  std::vector<AdvantageCurve> all;
  for (auto& [key, curve] : curves) all.push_back(std::move(curve));
  return all;
}

std::vector<AdvantageCurve> choose_curves(const Outline& outline) {
  std::vector<AdvantageCurve> curves = advantage_curves(outline.join);
  const auto on_gpu = [&](const AdvantageCurve& curve) {
    return outline.join.participants[curve.participant].is_gpu();
  };
  if (std::ranges::any_of(curves, on_gpu)) {
    std::erase_if(curves, [&](const AdvantageCurve& curve) { return !on_gpu(curve); });
  }
  std::vector<std::size_t> ranks(outline.join.participants.size());
  for (std::size_t rank = 0; rank < outline.attackers.size(); ++rank)
    ranks[outline.attackers[rank]] = rank;
  std::ranges::stable_sort(curves, {},
                           [&](const AdvantageCurve& curve) { return ranks[curve.participant]; });
  return curves;
}

}  // namespace

Outline::Outline(const Results& results, ReportOptions given)
    : options(std::move(given)),
      join(join_records(results.records, options.defender)),
      attackers(rank_attackers(join, options.prices)),
      families(families_of(join.sets)),
      rows(choose_rows(join)) {
  for (const ParameterSet* set : rows) {
    if (set->recommended) recommended.push_back(set);
  }
  std::set<std::string> runs;
  for (const ParameterSet* set : recommended) runs.insert(set->advice->run);
  if (runs.size() == 1 && !runs.begin()->empty())
    answer = advice::gather(results.records, "", *runs.begin());
  front = advice::gather_front(results.records);
  if (!front.empty()) answer.reset();
  curves = choose_curves(*this);
}

bool FigureList::offer(Figure figure) {
  constexpr std::size_t most_in_a_key = 12;
  std::erase_if(figure.series, [](const Series& series) { return series.points.empty(); });
  if (std::ranges::none_of(figure.series,
                           [](const Series& series) { return series.points.size() > 1; }))
    return false;
  const std::size_t parts = shows_every_line ? divide_up(figure.series.size(), most_in_a_key) : 1;
  for (std::size_t at = 0; at < parts; ++at) {
    Figure& part = figures.emplace_back(figure);
    part.series.assign(figure.series.data() + at * figure.series.size() / parts,
                       figure.series.data() + (at + 1) * figure.series.size() / parts);
    if (at > 0) part.name += fmt::format("-part{}", at + 1);
    bound_series(part, shows_every_line ? most_in_a_key : most_lines);
  }
  return true;
}

void bound_series(Figure& figure, std::size_t most_series) {
  constexpr std::size_t most_points = 100;
  std::erase_if(figure.series, [](const Series& series) { return series.points.empty(); });
  if (figure.series.size() > most_series) {
    figure.caption += fmt::format(" It shows {} of {} series; --only chooses among them.",
                                  most_series, figure.series.size());
    figure.series.resize(most_series);
  }
  bool thins = false;
  for (Series& series : figure.series) {
    thins = thins || series.points.size() > most_points;
    series.points = thinned(series.points, most_points);
    series.notes = thinned(series.notes, most_points);
  }
  if (thins) figure.caption += fmt::format(" Long series are thinned to {} points.", most_points);
}

}  // namespace gpubench::report
