// Each scheme at its best, at each budget of one `tune`.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/report/advice.hpp"
#include "commands/report/naming.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

struct FrontPoint {
  double budget;
  const advice::AdvisedSet* choice;
  const ParameterSet* set;

  [[nodiscard]] const Params& params() const { return *set->params; }
  [[nodiscard]] Samples login() const { return login_times(choice->defender).value_or(Samples{}); }
  [[nodiscard]] std::string passes() const {
    return format_number(real(params().count(params().scheme().time.key).value_or(0)));
  }
  // The card's ceiling where it has one, or else its rate. Zero if it has neither.
  [[nodiscard]] double rate_on(std::size_t attacker) const {
    const Entry* entry = set->result_of(attacker);
    return entry != nullptr ? entry->ceiling().value_or(entry->rate()) : 0;
  }
};

// For each scheme, by rising budget.
std::vector<std::vector<FrontPoint>> front_points(const Outline& outline) {
  std::map<const Scheme*, std::vector<FrontPoint>> by_scheme;
  for (const advice::Answer& answer : outline.front) {
    for (const advice::AdvisedSet& choice : answer.choices) {
      const auto set =
          std::ranges::find(outline.join.sets, choice.defender.params->describe(),
                            [](const ParameterSet& one) { return one.params->describe(); });
      by_scheme[&set->params->scheme()].push_back({answer.budget.latency_seconds, &choice, &*set});
    }
  }
  std::vector<std::vector<FrontPoint>> all;
  for (auto& [scheme, points] : by_scheme) all.push_back(std::move(points));
  return all;
}

Origin origin_on(const Outline& outline, std::size_t attacker) {
  const Record& first = *outline.join.participants[attacker].first;
  return first.figures && first.figures->ceiling ? Origin::modelled : origin_of(first);
}

std::string card_of(const Outline& outline, std::size_t attacker) {
  return shortened(outline.join.participants[attacker].first->device.name, 40);
}

// "Lyra2 blake2b": with what the search chose besides the costs.
std::string variety_of(const Params& params) {
  std::string words = params.scheme().title;
  for (const Field& field : params.family_fields()) {
    if (field.key == params.scheme().time.key || is_default(params, field)) continue;
    words += std::holds_alternative<std::string>(field.value)
                 ? " " + field.text()
                 : fmt::format(" {}={}", field.key, field.text());
  }
  return words;
}

Series front_series(const std::vector<FrontPoint>& points, std::size_t attacker, bool is_marked) {
  Series series;
  for (const FrontPoint& point : points) {
    if (point.rate_on(attacker) == 0) continue;
    const Coordinate at{point.login().median, point.rate_on(attacker)};
    const std::optional<std::uint64_t> bytes = point.params().costly_bytes();
    const std::string costs =
        (bytes ? format_value(std::stod(fmt::format("{:.3g}", real(*bytes) / MiB)), Unit::number) +
                     "×"
               : "") +
        point.passes();
    series.points.push_back(at);
    series.notes.push_back({at, {point.login().spread.value_or(0), 0}, is_marked ? costs : ""});
  }
  return series;
}

Figure blank_front(const Outline& outline, const std::string& name) {
  return {.name = name,
          .title = "Each scheme at its best, against the time of a login",
          .caption =
              "Lower is safer. Each point is what `tune` chose for one budget, and its bar is the "
              "spread of the login's time.",
          .subject = {"defender: " + outline.front.back().choices.front().defender.device.name},
          .x = {.label = "Time for one login", .unit = Unit::seconds, .log = true},
          .y = guess_axis};
}

std::string range_in_words(const std::vector<double>& ratios) {
  const auto [least, most] = std::ranges::minmax(ratios);
  const std::string from = fmt::format("{:.1f}", least);
  const std::string to = fmt::format("{:.1f}", most);
  return from == to ? from : from + " to " + to;
}

}  // namespace

void add_front_figures(const Outline& outline, FigureList& drawn) {
  const auto schemes = front_points(outline);
  if (schemes.empty() || outline.attackers.empty() || outline.front.back().choices.empty()) return;
  if (outline.options.by == by_device) {
    for (const std::vector<FrontPoint>& points : schemes) {
      const Scheme& scheme = points.front().params().scheme();
      Figure figure = blank_front(outline, "front-" + scheme.name);
      figure.title += ": " + scheme.name;
      figure.subject.push_back(scheme.title);
      for (const std::size_t attacker : outline.attackers) {
        Series& series = figure.series.emplace_back(front_series(points, attacker, false));
        series.label = outline.label(attacker);
        series.origin = origin_on(outline, attacker);
      }
      drawn.offer(std::move(figure));
    }
    return;
  }
  const std::size_t attacker = outline.attackers.front();
  Figure figure = blank_front(outline, "front");
  figure.subject.insert(figure.subject.end(), {"attacker: " + card_of(outline, attacker),
                                               "marks: memory in MiB × passes"});
  for (const std::vector<FrontPoint>& points : schemes) {
    Series& series = figure.series.emplace_back(front_series(points, attacker, true));
    series.label = points.front().params().scheme().title;
    series.origin = origin_on(outline, attacker);
    series.colour = Palette().next(points.front().params().scheme());
    series.symbol = figure.series.size();
  }
  drawn.offer(std::move(figure));
}

Blocks front_conclusion(const Outline& outline) {
  const auto schemes = front_points(outline);
  if (schemes.empty() || outline.attackers.empty())
    return {Paragraph{"No scheme fits any of the budgets.", Voice::lead}};
  const std::size_t attacker = outline.attackers.front();
  // A choice uses more or less of its budget, so rates are compared for the time that it takes.
  std::map<double, std::map<const Scheme*, double>> by_budget;
  bool was_busy = false;
  for (const std::vector<FrontPoint>& points : schemes) {
    for (const FrontPoint& point : points) {
      was_busy = was_busy || point.choice->defender.had_busy_host();
      if (point.rate_on(attacker) > 0)
        by_budget[point.budget][&point.params().scheme()] =
            point.rate_on(attacker) * point.login().median;
    }
  }
  std::map<const Scheme*, std::vector<std::string>> wins;
  std::map<const Scheme*, std::vector<double>> behind;
  for (const auto& [budget, rates] : by_budget) {
    const auto best =
        std::ranges::min_element(rates, {}, [](const auto& one) { return one.second; });
    wins[best->first].push_back(format_duration(budget));
    for (const auto& [scheme, rate] : rates) {
      if (scheme != best->first) behind[scheme].push_back(rate / best->second);
    }
  }
  std::vector<std::string> leads;
  std::vector<std::string> gaps;
  bool is_close = false;
  for (const auto& [scheme, budgets] : wins) {
    leads.push_back(fmt::format("{} at {}", scheme->title,
                                wins.size() == 1 ? "every budget" : listed(budgets, 8)));
  }
  for (const auto& [scheme, ratios] : behind) {
    gaps.push_back(
        fmt::format("{} leaves {} times as many", scheme->title, range_in_words(ratios)));
    is_close = is_close || std::ranges::min(ratios) <= 2;
  }
  std::string text = fmt::format("For budgets from {} to {}, ",
                                 format_duration(outline.front.front().budget.latency_seconds),
                                 format_duration(outline.front.back().budget.latency_seconds));
  text += gaps.empty()
              ? fmt::format("the table has the best that fits, against one {}.",
                            card_of(outline, attacker))
              : fmt::format(
                    "and at equal login time, the scheme that leaves one {} the fewest guesses is "
                    "{}; {}.",
                    card_of(outline, attacker), join(leads, ", and "), listed(gaps, gaps.size()));
  if (origin_on(outline, attacker) == Origin::modelled)
    text += " These are modelled ceilings, not measurements.";
  if (is_close) text += " They are not equally tight, so a gap of under 2 times decides nothing.";
  if (was_busy)
    text += " The machine was busy, which can favour any scheme, so repeat this on a quiet one.";
  return {Paragraph{text, Voice::lead}};
}

Blocks front_table(const Outline& outline) {
  if (outline.attackers.empty()) return {};
  const std::size_t attacker = outline.attackers.front();
  Table table{{"scheme", "budget", "memory", "passes", "login", "guesses/s"}, "lrrrrr"};
  table.keys = 2;
  std::set<std::string> codes;
  for (const std::vector<FrontPoint>& points : front_points(outline)) {
    for (const FrontPoint& point : points) {
      const double rate = point.rate_on(attacker);
      const std::optional<std::uint64_t> bytes = point.params().costly_bytes();
      codes.insert(code_of(*point.choice));
      table.rows.push_back(
          {variety_of(point.params()), format_duration(point.budget),
           bytes ? format_rough_size(real(*bytes)) : absent, point.passes(),
           format_duration(point.login().median),
           rate > 0 ? bounded(origin_on(outline, attacker), format_number(rate)) : absent});
    }
  }
  Blocks blocks;
  add_table(
      blocks, "The best of each scheme at each budget",
      fmt::format(
          "The login is the median, measured in {} with every core hashing. Passes are the "
          "scheme's time cost. Guesses are {} of one {}.",
          listed({codes.begin(), codes.end()}, 4),
          origin_on(outline, attacker) == Origin::modelled ? "the modelled ceiling" : "the rate",
          card_of(outline, attacker)),
      std::move(table));
  return blocks;
}

Blocks front_blocks(const Results& results) {
  const Outline outline(results, {});
  Blocks blocks = front_table(outline);
  for (const advice::Answer& answer : outline.front) {
    for (const advice::AdvisedSet& entry : answer.refusals)
      blocks.emplace_back(Paragraph{fmt::format(
          "At {}, {}", format_duration(answer.budget.latency_seconds), explain_refusal(entry))});
  }
  std::ranges::move(front_conclusion(outline), std::back_inserter(blocks));
  return blocks;
}

}  // namespace gpubench::report
