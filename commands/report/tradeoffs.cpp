#include "commands/report/tradeoffs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "commands/report/commands.hpp"
#include "commands/report/naming.hpp"
#include "commands/report/tables.hpp"
#include "commands/tradeoff/search.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"
#include "measure/records/standing.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench::report {
namespace {

using Subject = std::vector<const TradeoffRecord*>;  // one hash or graph, by falling share

std::vector<Subject> subjects_of(Tradeoffs records) {
  std::vector<Subject> subjects;
  std::string last;
  for (const TradeoffRecord* record : standing_tradeoffs(records)) {
    std::string key = subject_key(*record);
    if (key != last) subjects.emplace_back();
    subjects.back().push_back(record);
    last = std::move(key);
  }
  return subjects;
}

bool is_whole_hash(const Subject& subject) {
  return subject.front()->graph.empty() && subject.front()->params;
}

tradeoff::PublishedPenalties published_for(const Params& params) {
  const auto published = params.scheme().attacks->published;
  auto found = published != nullptr ? published(params) : tradeoff::PublishedPenalties{};
  if (found.label.empty()) found.label = set_label(params);
  return found;
}

std::string published_sources(const std::vector<Subject>& subjects) {
  std::set<std::string> sources;
  for (const Subject& subject : subjects) {
    if (!is_whole_hash(subject)) continue;
    const auto published = published_for(*subject.front()->params);
    if (!published.points.empty()) sources.insert(published.source);
  }
  return sources.empty() ? ""
                         : fmt::format(" Published figures are from: {}.",
                                       join({sources.begin(), sources.end()}, "; "));
}

// Each scheme gets a turn before any gets a second.
std::vector<Subject> drawn_subjects(std::vector<Subject> subjects, std::size_t most) {
  std::map<std::string, std::size_t> turns;
  std::multimap<std::size_t, Subject> by_turn;
  for (Subject& subject : subjects)
    by_turn.emplace(turns[subject.front()->params->scheme().name]++, std::move(subject));
  subjects.clear();
  for (auto& [turn, subject] : by_turn) {
    if (subjects.size() < most) subjects.push_back(std::move(subject));
  }
  return subjects;
}

Figure penalty_figure(std::vector<Subject> all) {
  std::erase_if(all, [](const Subject& subject) {
    return !is_whole_hash(subject) || std::ranges::none_of(subject, [](const auto* record) {
      return record->penalties.has_value();
    });
  });
  const std::vector<Subject> subjects = drawn_subjects(all, 6);
  Figure figure{
      .name = "tradeoff",
      .title = "The penalty for keeping less memory",
      .caption = std::string(tradeoff_caveat) + published_sources(subjects),
      .x = {.label = "Share of the memory kept", .unit = Unit::share, .log = true},
      .y = {.label = "Computation ÷ the honest hash's", .unit = Unit::ratio, .log = true}};
  if (subjects.size() < all.size())
    figure.caption += fmt::format(" It shows {} of {} hashes.", subjects.size(), all.size());
  std::set<std::string> published;
  Palette palette;
  for (const Subject& subject : subjects) {
    const Params& params = *subject.front()->params;
    const std::size_t colour = palette.next(params.scheme());
    Series line{subject_label(*subject.front()), Origin::simulated, {}, true, colour};
    if (std::ranges::any_of(subject, [](const auto* record) {
          return how_found(*record) == std::string_view("extrapolated");
        })) {
      line.label += ", extrapolated";
    }
    Series executed{line.label + ", executed", Origin::measured, {}, false, colour};
    Series stopped{line.label + ", none found", Origin::simulated, {}, false, colour, true};
    for (const TradeoffRecord* record : subject) {
      if (!record->penalties) continue;
      const Coordinate point{record->keep, record->penalties->computation};
      std::vector<Coordinate>& points = record->penalties->more_than ? stopped.points : line.points;
      if (points.empty() || points.back().x != point.x) points.push_back(point);
      if (record->execution) executed.points.push_back(point);
    }
    const auto [label, source, penalties] = published_for(params);
    Series theirs{label, Origin::published, penalties, false, colour};
    if (!theirs.points.empty() && !published.insert(theirs.label).second) theirs.points.clear();
    for (Series series : {line, executed, stopped, theirs}) {
      series.points = thinned(series.points, 100);
      if (!series.points.empty()) figure.series.push_back(std::move(series));
    }
  }
  return figure;
}

bool lacks_a_strategy(const TradeoffRecord* record) {
  const auto& penalties = record->penalties;
  return penalties && record->keep < 1 && record->graph.empty() &&
         record->options.strategy.empty() &&
         record->params->scheme().attacks->algebras != nullptr && !penalties->work &&
         std::ranges::count(penalties->tried, tradeoff::least_harm, &Attempt::strategy) == 0;
}

std::string penalty_words(const Penalties& penalties) {
  return (penalties.more_than ? "none within " : "") +
         format_value(penalties.computation, Unit::ratio);
}

std::string published_cell(const TradeoffRecord& record) {
  if (!record.graph.empty() || !record.params) return absent;
  for (const Coordinate& point : published_for(*record.params).points) {
    if (std::abs(point.x - record.keep) < 1e-6) return format_value(point.y, Unit::ratio);
  }
  return absent;
}

std::string payoff_cell(const TradeoffRecord& record) {
  std::vector<std::string> cards;
  for (const Payoff& payoff : record.payoffs) {
    if (payoff.pays) cards.push_back(shortened(payoff.device, 24));
  }
  if (cards.empty()) return record.payoffs.empty() ? absent : "no";
  return "on " + listed(cards, 3);
}

std::vector<Cell> row_of(const TradeoffRecord& record, bool first) {
  std::vector<Cell> row{first ? subject_label(record) : "", format_value(record.keep, Unit::share),
                        record.source == Source::measured ? Cell(how_found(record))
                                                          : Cell(how_found(record), Tone::neutral)};
  if (!record.penalties) {
    row.emplace_back(fmt::format("{}: {}", name_of(record.status), shortened(record.reason, 300)),
                     record.status == Status::infeasible ? Tone::caution : Tone::bad);
    return row;
  }
  const Penalties& penalties = *record.penalties;
  const auto ratio = [](std::optional<double> value) {
    return value ? format_value(*value, Unit::ratio) : absent;
  };
  row.insert(row.end(),
             {penalty_words(penalties),
              penalties.spread ? fmt::format("±{:.1f}%", 100 * *penalties.spread) : absent,
              published_cell(record), ratio(penalties.work), ratio(penalties.depth),
              ratio(penalties.memory_time),
              penalties.strategy.empty() ? absent : shortened(penalties.strategy, 40),
              payoff_cell(record)});
  return row;
}

// Exactly, since a share sets a number of bytes.
std::string share_word(double keep) {
  for (int below = 2; below <= 4096 && keep < 1; ++below) {
    const double above = std::round(keep * below);
    if (above / below == keep) return fmt::format("{}/{}", static_cast<int>(above), below);
  }
  return fmt::format("{}", keep);
}

std::string command_without_shares(const TradeoffRecord& record) {
  const TradeoffOptions& options = record.options;
  const TradeoffOptions defaults;
  std::string words = "lyra2-gpubench tradeoff";
  if (record.params)
    words += parameter_words(*record.params, std::to_string(record.params->swept_cost()));
  if (!record.graph.empty()) words += " --graph " + shell_word(record.graph);
  if (!record.graph.empty() && !record.params) words += fmt::format(" --nodes {}", record.nodes);
  if (record.source == Source::measured) words += " --execute";
  if (!options.password_hex.empty() || !options.salt_hex.empty()) {
    words += fmt::format(" --password-hex {} --salt-hex {}", shell_word(options.password_hex),
                         shell_word(options.salt_hex));
  } else if (options.inputs != defaults.inputs) {
    words += fmt::format(" --inputs {}", options.inputs);
  }
  if (!options.strategy.empty()) words += " --strategy " + shell_word(options.strategy);
  if (options.max_work != 0) words += fmt::format(" --max-work {}", options.max_work);
  if (options.seed != defaults.seed) words += fmt::format(" --seed {}", options.seed);
  for (const Payoff& payoff : record.payoffs) words += " --against " + shell_word(payoff.device);
  return words;
}

}  // namespace

std::string subject_label(const TradeoffRecord& record) {
  std::string label =
      record.graph.empty() && record.params
          ? set_label(*record.params)
          : fmt::format("{}, {}", shortened(record.graph, 30), counted(record.nodes, "node"));
  if (!record.options.strategy.empty())
    label += fmt::format(", {} only", shortened(record.options.strategy, 24));
  return label;
}

Blocks tradeoff_conclusion(Tradeoffs records) {
  std::vector<std::string> findings;
  std::vector<Subject> subjects = subjects_of(records);
  if (std::ranges::any_of(subjects, is_whole_hash))
    std::erase_if(subjects, std::not_fn(is_whole_hash));
  for (const Subject& subject : thinned(subjects, 4)) {
    const auto distance = [](const TradeoffRecord* record) {
      if (!record->penalties) return 2.0;
      return std::abs(record->keep - 0.5) +
             (record->penalties->more_than || record->keep == 1 ? 0.5 : 0);
    };
    const TradeoffRecord* nearest = std::ranges::min(subject, {}, distance);
    if (!nearest->penalties) continue;
    const std::string keep = format_value(nearest->keep, Unit::share);
    const std::string cost = format_value(nearest->penalties->computation, Unit::ratio);
    findings.push_back(fmt::format(
        "For {}, {} the computation.", subject_label(*nearest),
        nearest->penalties->more_than
            ? fmt::format("no attack in {} of the memory was found within {}", keep, cost)
            : fmt::format("keeping {} of the memory costs {}", keep, cost)));
  }
  if (findings.empty())
    findings.emplace_back("No attack ran in the memory given; the table says why.");
  if (std::ranges::any_of(standing_tradeoffs(records), lacks_a_strategy)) {
    findings.emplace_back(
        "Some of these figures are from before the strategy least-harm, and may be far too high: "
        "run tradeoff again.");
  }
  return {Paragraph{join(findings, " "), Voice::lead}, Paragraph{tradeoff_caveat, Voice::lead}};
}

Blocks tradeoff_blocks(Tradeoffs records, bool figures) {
  if (records.empty()) return {};
  const std::vector<Subject> subjects = subjects_of(records);
  Blocks blocks;
  if (figures) {
    if (Figure figure = penalty_figure(subjects); !figure.series.empty())
      blocks.emplace_back(std::move(figure));
  }
  Table table{{"hash or graph", "keep", "source", "steps", "spread", "published", "work", "depth",
               "memory × time", "strategy", "pays"},
              "lrlrrrrrrll",
              {},
              2};
  for (const Subject& subject : subjects) {
    for (const TradeoffRecord* record : subject)
      table.rows.push_back(row_of(*record, record == subject.front()));
  }
  add_table(blocks, "Costs of known attacks",
            fmt::format("{} Each is a ratio to the honest hash. An attack pays where it raises a "
                        "card's modelled ceiling. {}{}",
                        tradeoff_caveat, stopped_caveat, published_sources(subjects)),
            std::move(table));
  return blocks;
}

std::string command_for(const TradeoffRecord& record) {
  return command_without_shares(record) + " --keep " + share_word(record.keep);
}

std::vector<std::string> tradeoff_commands(Tradeoffs records) {
  std::map<std::string, std::vector<std::string>> shares;
  for (const TradeoffRecord* record : standing_tradeoffs(records)) {
    shares[command_without_shares(*record)].push_back(share_word(record->keep));
  }
  std::vector<std::string> commands;
  for (const auto& [command, list] : shares)
    commands.push_back(command + " --keep " + join(list, ","));
  return commands;
}

}  // namespace gpubench::report
