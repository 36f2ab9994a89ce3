// One page for someone who decides. Its sentences hold no flag and no device's id.
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "commands/report/advice.hpp"
#include "commands/report/report.hpp"
#include "commands/report/tables.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

using advice::AdvisedSet;
using advice::Answer;

// One column of the brief: today's setting, or a scheme's choice.
struct Option {
  std::string title;
  const AdvisedSet* set;
  std::optional<Load> load;
  std::optional<PricedAttack> cheapest;
};

std::vector<Option> options_in(const Answer& answer, const Outline& outline) {
  std::vector<Option> options;
  const auto add = [&](const AdvisedSet& entry, const std::string& title) {
    const std::string key = entry.defender.params->describe();
    const auto set = std::ranges::find(
        outline.join.sets, key, [](const ParameterSet& one) { return one.params->describe(); });
    options.push_back({title, &entry, entry.defender.figures ? entry.advice.load : std::nullopt,
                       cheapest_attack(*set, outline.options.prices, Origin::modelled)});
  };
  if (answer.current)
    add(*answer.current, "Today: " + answer.current->defender.params->scheme().title);
  for (const AdvisedSet& choice : answer.choices)
    add(choice, "Advice: " + choice.defender.params->scheme().title);
  return options;
}

std::string question_in_words(const Budget& budget) {
  std::vector<std::string> server{cores_in_words(budget)};
  if (budget.total_memory_bytes != 0)
    server.push_back(format_size(budget.total_memory_bytes) + " of RAM for logins");
  std::string text = "The server has " + listed(server, 2);
  if (budget.logins_per_second > 0)
    text += fmt::format(", and serves {:g} logins a second", budget.logins_per_second);
  std::vector<std::string> needs;
  if (budget.latency_seconds > 0)
    needs.push_back(fmt::format("{:g}% of logins must end within {}", budget.percentile,
                                format_seconds(budget.latency_seconds)));
  if (budget.least_memory_bytes != 0)
    needs.push_back("a login must take at least " + format_size(budget.least_memory_bytes));
  if (budget.memory_bytes != 0)
    needs.push_back("a login may take " + format_size(budget.memory_bytes));
  if (budget.attacker_below > 0)
    needs.push_back(fmt::format("one graphics card must stay under {} guesses a second",
                                format_number(budget.attacker_below)));
  return fmt::format("{}; {}.", text, listed(needs, needs.size()));
}

std::string search_cell(const Option& option, double guesses) {
  if (option.cheapest) {
    const SearchCost search =
        search_of(guesses, option.cheapest->rate, option.cheapest->dollars_per_hour);
    return fmt::format("at least {} ({})", format_dollars(search.dollars),
                       format_duration(search.seconds));
  }
  if (!option.set->ceiling) return absent;
  return "at least " + format_duration(guesses / option.set->ceiling->hashes_per_second);
}

Table options_table(const std::vector<Option>& options, const Budget& budget) {
  Table table{{""}, "w" + std::string(options.size(), 'w')};
  for (const Option& option : options) table.header.push_back(option.title);
  const auto add = [&](const std::string& label, const std::function<Cell(const Option&)>& cell) {
    Row& row = table.rows.emplace_back(Row{label});
    for (const Option& option : options) row.push_back(cell(option));
  };
  const auto add_load = [&](const std::string& label,
                            const std::function<Cell(const Load&)>& cell) {
    add(label,
        [&](const Option& option) { return option.load ? cell(*option.load) : Cell("not timed"); });
  };
  add("Settings",
      [](const Option& option) { return settings_in_words(*option.set->defender.params); });
  add("Timed in", [](const Option& option) { return code_of(*option.set); });
  add_load("Time of one hash", [](const Load& load) { return format_seconds(load.hash_seconds); });
  add_load(fmt::format("{:g}% of logins end within", budget.percentile), [](const Load& load) {
    if (load.overloaded) return Cell("never: it overloads the server", Tone::bad);
    return Cell(format_seconds(load.latency_seconds) + (load.simulated ? ", simulated" : ""));
  });
  add_load(budget.logins_per_second > 0 ? "Cores busy, on average" : "Cores busy, when full",
           [](const Load& load) { return format_number(load.busy_cores); });
  add("RAM, at peak", [](const Option& option) -> Cell {
    if (!option.set->defender.params->costly_bytes()) return "next to none";
    return option.load ? format_size(option.load->peak_memory_bytes) : "not timed";
  });
  add("Published minimums", [](const Option& option) -> Cell {
    if (!option.set->advice.minimums) return absent;
    const std::string shortfall = shortfall_of(option.set->advice.minimums);
    if (!shortfall.empty()) return {shortfall, Tone::bad};
    return {option.set->advice.minimums->meets_owasp ? "met" : "met; OWASP sets none", Tone::good};
  });
  for (const auto& [words, guesses] :
       {std::pair("a million", 1e6), {"a billion", 1e9}, {"2^40", 0x1p40}}) {
    add(fmt::format("To try {} guesses", words),
        [count = guesses](const Option& option) { return search_cell(option, count); });
  }
  return table;
}

std::string basis_of_searches(const std::vector<Option>& options, const Answer& answer) {
  std::vector<std::string> cards;
  for (const Option& option : options) {
    if (!option.cheapest) continue;
    const std::string card = fmt::format("{} at {} an hour", option.cheapest->record->device.name,
                                         format_dollars(option.cheapest->dollars_per_hour));
    if (std::ranges::count(cards, card) == 0) cards.push_back(card);
  }
  const std::string start =
      "The guesses are at one account whose hash was stolen; 2^40 is about a trillion. ";
  if (cards.empty())
    return start +
           fmt::format(
               "Each time is that of one {} at its modelled ceiling. No price was given for it.",
               answer.attacker.name);
  return start + fmt::format(
                     "Each cost and time is that of the cheapest priced card at its modelled "
                     "ceiling: one {}. More cards finish sooner, for the same cost.",
                     join(cards, ", or one "));
}

Figure options_figure(const std::vector<Option>& options, const Answer& answer) {
  Figure figure{.name = "brief",
                .title = "Guesses a second for an attacker with one " + answer.attacker.name,
                .caption =
                    "Shorter is safer. A modelled bar is a ceiling: the most that the card could "
                    "reach with any known attack.",
                .x = guess_axis};
  double least = 0;
  double most = 0;
  for (const Option& option : options) {
    if (!option.set->ceiling) continue;
    const std::size_t colour = Palette().next(option.set->defender.params->scheme());
    const double rate = option.set->ceiling->hashes_per_second;
    figure.bars.push_back({option.title, Origin::modelled, rate, colour});
    if (option.set->measured_rate)
      figure.bars.push_back({option.title, Origin::measured, *option.set->measured_rate, colour});
    least = least == 0 ? rate : std::min(least, rate);
    most = std::max(most, rate);
  }
  figure.x.log = most > 50 * least;
  return figure;
}

List left_out_of(const Answer& answer) {
  const bool measured =
      !answer.choices.empty() && std::ranges::all_of(answer.choices, [](const AdvisedSet& choice) {
        return choice.measured_rate.has_value();
      });
  return {
      {std::string(measured ? ""
                            : "No graphics card was measured on these settings, so a real attacker "
                              "may be slower. ") +
           "Custom chips, cards that were not priced, and attacks not yet known could be cheaper.",
       "A common password falls within the first million guesses, whatever the hash.",
       "The server's other work is not counted, and neither are bursts beyond random arrivals. "
       "Stored hashes keep their old settings until their users next log in."}};
}

// What should make a reader wait before signing.
std::vector<std::string> doubts_of(const Answer& answer) {
  std::vector<std::string> doubts;
  for (const AdvisedSet& entry : answer.refusals) {
    const std::string& title = entry.defender.params->scheme().title;
    doubts.push_back(entry.advice.limit.empty()
                         ? fmt::format("There is no advice for {}, whose run failed.", title)
                         : fmt::format("{} does not fit: {}.", title, entry.advice.reason));
  }
  for (const AdvisedSet& choice : answer.choices) {
    const std::string& title = choice.defender.params->scheme().title;
    if (choice.defender.had_busy_host())
      doubts.push_back(
          fmt::format("The machine was busy while {} was timed, so more may fit.", title));
    if (choice.raised_ceiling) {
      doubts.push_back(
          fmt::format("The ceiling for {} is out of date, and today's is {} guesses a second.",
                      title, format_number(*choice.raised_ceiling)));
    }
  }
  return doubts;
}

std::string provenance_of(const Answer& answer) {
  const Record& first =
      (answer.choices.empty() ? answer.refusals : answer.choices).front().defender;
  return fmt::format("Measured on {} ({}) on {}.", first.provenance.host.name, first.device.name,
                     first.provenance.date.substr(0, 10));
}

}  // namespace

Document make_brief(const Results& results, const ReportOptions& options) {
  if (!advice::has_answer(results.records))
    throw UsageError(keyed("brief") +
                     ": it tells of an answer of `tune`, and these files hold none");
  const Outline outline(results, options);
  const Answer answer = outline.answer ? *outline.answer : advice::gather(results.records);
  if (answer.choices.empty() && answer.refusals.empty())
    throw UsageError(keyed("brief") +
                     ": the records of the schemes' own advice are missing from these files");
  Document document{.title = "How to hash our passwords",
                    .subtitle = provenance_of(answer),
                    .warnings = doubts(outline.join, results),
                    .is_one_page = true};
  document.add(Paragraph{
      fmt::format("{} A setting's ceiling is the most guesses a second that an attacker could make "
                  "with one {}; the lower it is, the dearer an attack.",
                  question_in_words(answer.budget),
                  answer.attacker.name.empty() ? "graphics card" : answer.attacker.name)});
  if (answer.current) document.add(Paragraph{explain_current(answer), Voice::lead});
  document.add(Paragraph{"Verdict: " + verdict(answer).text, Voice::lead});
  for (const std::string& doubt : doubts_of(answer)) document.add(Paragraph{doubt, Voice::warning});

  if (const std::vector<Option> columns = options_in(answer, outline); !columns.empty()) {
    document.add(options_table(columns, answer.budget));
    document.add(Paragraph{basis_of_searches(columns, answer), Voice::note});
    Figure figure = options_figure(columns, answer);
    if (options.figures && !figure.bars.empty()) document.add(std::move(figure));
  }
  List libraries;
  for (const AdvisedSet& entry : answer.libraries) {
    // Why one was not timed is for the engineer, whom `tune` tells.
    if (entry.defender.figures) libraries.items.push_back(explain_library(answer, entry));
  }
  if (!libraries.items.empty()) document.append({Heading{"In other libraries", true}, libraries});
  document.append({Heading{"What is left out", true}, left_out_of(answer)});
  return document;
}

}  // namespace gpubench::report
