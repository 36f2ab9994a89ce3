#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/study/study.hpp"
#include "core/units.hpp"

namespace gpubench::study::lyra2_gpu_2015 {
namespace {

constexpr const char* their_kernel = "one-thread";
constexpr std::uint64_t largest = 2304 * KiB;
constexpr double their_batch = 896;

std::vector<ParamsPtr> grid(bool quick) {
  std::vector<ParamsPtr> points;
  for (const std::uint64_t columns : {128U, 256U}) {
    for (const std::uint64_t lanes : {1U, 2U, 4U}) {
      for (std::uint64_t bytes = largest / 8; bytes <= largest; bytes *= 2) {
        const std::uint64_t rows = bytes / (96 * columns);
        const bool is_valid = lanes == 1 || (rows % (2 * lanes) == 0 && rows >= 4 * lanes);
        const bool is_left_out = quick && (columns != 256 || (lanes != 1 && bytes != largest));
        if (!is_valid || is_left_out) continue;
        points.push_back(point("lyra2", {{"columns", columns}, {"threads", lanes}, {"mcost", rows}},
                               {{"sponge", "blake2b"}}));
      }
    }
  }
  return points;
}

std::vector<Stage> stages(const Resources& resources) {
  const std::vector<ParamsPtr> points = grid(resources.quick);
  const double seconds = resources.quick ? 1 : 5;
  std::vector<Stage> all{{"cpu", points, {"cpu"}, resources.models, {.max_seconds = seconds}}};
  for (const std::uint64_t group : {8U, 32U}) {
    all.push_back({"their-method",
                   points,
                   {},
                   resources.attackers,
                   {.max_seconds = seconds, .kernel = their_kernel, .group = group}});
  }
  all.push_back({"tuned", points, {}, resources.attackers, {.max_seconds = 2 * seconds}});
  return all;
}

// What one card, or one model, made of one point.
struct Outcome {
  const Record* login = nullptr;
  const Record* theirs = nullptr;  // the better group size
  const Record* tuned = nullptr;   // or the ceiling
};
using Outcomes = std::vector<Outcome>;

std::map<std::string, Outcomes> outcomes_by_card(const Evidence& evidence) {
  std::map<std::string, Outcomes> cards;
  for (const ParamsPtr& params : grid(false)) {
    std::map<std::string, Outcome> here;
    for (const Record* record : evidence.where([&](const Record& one) {
           return one.role == Role::attacker && one.params->describe() == params->describe();
         })) {
      Outcome& outcome = here[card_name(*record)];
      const Record*& best = record->options.kernel == their_kernel ? outcome.theirs : outcome.tuned;
      if (best == nullptr || rate(*record).value > rate(*best).value) best = record;
      outcome.login = evidence.login("cpu", params);
    }
    for (const auto& [card, outcome] : here) cards[card].push_back(outcome);
  }
  return cards;
}

const Record& any_of(const Outcome& outcome) {
  return outcome.theirs != nullptr ? *outcome.theirs : *outcome.tuned;
}

// Judges the greatest ratio of two rates over the grid.
Claim judge_ratio(const Claim& claim, const Outcomes& outcomes, const Record* Outcome::* top,
                  const Record* Outcome::* bottom, Band band, const std::string& test) {
  std::vector<Estimate> ratios;
  for (const Outcome& outcome : outcomes) {
    if (outcome.*top == nullptr || outcome.*bottom == nullptr) continue;
    ratios.push_back(rate(*(outcome.*top)) / rate(*(outcome.*bottom)));
  }
  if (ratios.empty()) return claim.untested("the records that it needs have not all been made");
  const auto [least, most] = std::ranges::minmax(ratios, {}, &Estimate::value);
  return decide(claim, most, band,
                fmt::format("{}× to {}×", format_number(least.value), format_number(most.value)),
                test);
}

std::vector<Claim> judge_card(const std::string& card, const Outcomes& outcomes) {
  const auto on_card = [&](const char* text) {
    return card.empty() ? text : fmt::format("{} ({})", text, card);
  };
  const char* unpublished = "no times are published";
  const Claim batch{on_card("At 2,304 KiB and p = 1, the best batch is about 896"),
                    "896, on a GTX TITAN"};
  const Claim slow{on_card("With one thread a sponge, a GPU is no faster than the CPU"),
                   unpublished};
  const Claim fair{on_card("One thread a sponge is as fast as the tuned kernels"), unpublished};
  if (card.empty()) return {batch.untested(no_gpu), slow.untested(no_gpu), fair.untested(no_gpu)};

  std::vector<Claim> claims{
      batch.untested("that point was not measured"),
      judge_ratio(slow, outcomes, &Outcome::theirs, &Outcome::login, {.most = 1},
                  "its rate over the CPU's must be at most 1 at every point"),
      judge_ratio(fair, outcomes, &Outcome::tuned, &Outcome::theirs, {.most = 1.1},
                  "the tuned rate over theirs must be at most 1.1 at every point")};
  for (const Outcome& outcome : outcomes) {
    const Record* record = outcome.theirs;
    if (record == nullptr || record->params->memory_bytes() != largest ||
        number(*record, "threads") != 1) {
      continue;
    }
    const double found = real(record->figures->tuning.batch);
    claims.front() = decide(batch, {found}, {their_batch / 2, their_batch * 2},
                            format_number(found), "it must be within a factor of 2");
  }
  return claims;
}

Figure rate_figure(const Evidence& evidence, const std::map<std::string, Outcomes>& cards) {
  Figure figure{
      .name = "rate-against-memory",
      .title = "Rate against memory",
      .caption = "C = 256 and p = 1. A modelled line is a ceiling, which no code can pass.",
      .x = {.label = "memory for one hash", .unit = Unit::bytes, .log = true},
      .y = {.label = "hashes a second", .unit = Unit::rate, .log = true}};
  const auto add = [&](const std::string& label, const Record* record) {
    if (record == nullptr || record->params->scheme().name != "lyra2" ||
        number(*record, "columns") != 256 || number(*record, "threads") != 1) {
      return;
    }
    if (std::ranges::count(figure.series, label, &Series::label) == 0) {
      figure.series.push_back(
          {label, record->source == Source::modelled ? Origin::modelled : Origin::measured});
    }
    std::ranges::find(figure.series, label, &Series::label)
        ->points.push_back({real(record->params->memory_bytes()), rate(*record).value});
  };
  for (const Record* login : evidence.logins("cpu")) add("the CPU", login);
  for (const auto& [card, outcomes] : cards) {
    for (const Outcome& outcome : outcomes) {
      add(card + ", their method", outcome.theirs);
      add(any_of(outcome).source == Source::modelled ? card : card + ", tuned", outcome.tuned);
    }
  }
  return figure;
}

Table rate_table(const std::string& card, const Outcomes& outcomes) {
  const bool is_model = any_of(outcomes.front()).source == Source::modelled;
  Table table{.header = {"memory", "C", "p", "CPU, measured"}};
  if (is_model) {
    table.header.push_back(card + ", modelled ceiling");
  } else {
    table.header.insert(table.header.end(),
                        {card + ", measured: their method", "its batch", "tuned"});
  }
  table.alignment.assign(table.header.size(), 'r');
  const auto rate_of = [](const Record* record) {
    return record != nullptr ? format_number(rate(*record).value) + "/s" : "-";
  };
  for (const Outcome& outcome : outcomes) {
    const Record& record = any_of(outcome);
    auto& row = table.rows.emplace_back(
        std::vector<Cell>{format_size(record.params->memory_bytes()), word(record, "columns"),
                          word(record, "threads"), rate_of(outcome.login)});
    if (!is_model) {
      row.emplace_back(rate_of(outcome.theirs));
      row.emplace_back(
          outcome.theirs != nullptr ? std::to_string(outcome.theirs->figures->tuning.batch) : "-");
    }
    row.emplace_back(rate_of(outcome.tuned));
  }
  return table;
}

Findings judge(const Evidence& evidence) {
  const auto cards = outcomes_by_card(evidence);
  Findings findings{.exhibits = {rate_figure(evidence, cards)}};
  for (const auto& [card, outcomes] : cards) {
    findings.exhibits.emplace_back(rate_table(card, outcomes));
    if (!is_measured_gpu(any_of(outcomes.front()))) continue;
    std::ranges::copy(judge_card(card, outcomes), std::back_inserter(findings.claims));
  }
  if (findings.claims.empty()) findings.claims = judge_card("", {});
  return findings;
}

}  // namespace

Study definition() {
  return {.name = "lyra2-gpu-2015",
          .title = "The Lyra2 authors' GPU attack, and a tuned one",
          .source =
              "The Lyra2 authors' attack experiment (leocalm/Lyra, GPU_attacks), on a GTX "
              "TITAN against a Xeon E5-2430",
          .method = {"blake2b with T = 1, C = 128 and 256, p = 1, 2 and 4, and the valid matrices "
                     "of 288 to 2,304 KiB. Their method is one thread for each sponge, 8 or 32 "
                     "threads in a block, and the best batch. The grid is then run again with "
                     "whichever kernel the tuner finds best. The quick form has six of the points.",
                     "Their repository has no times, so only the batch has a published figure. "
                     "The other claims are those on which such an experiment rests."},
          .takes_gpus = true,
          .stages = stages,
          .judge = judge};
}

}  // namespace gpubench::study::lyra2_gpu_2015
