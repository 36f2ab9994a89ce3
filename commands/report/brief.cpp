// One page for someone who decides. Its sentences hold no flag and no device's id.
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "commands/report/advice.hpp"
#include "commands/report/decision.hpp"
#include "commands/report/report.hpp"
#include "commands/report/stored.hpp"
#include "commands/report/tables.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

using advice::AdvisedSet;
using advice::Answer;

// One column of the brief: today's setting, or the advice.
struct Option {
  std::string title;
  StoredSet set;
  std::optional<GuessCost> cost;
  const AdvisedSet* timed = nullptr;
  std::optional<Load> load{};

  [[nodiscard]] std::uint64_t peak_bytes() const {
    return load && set.params->costly_bytes() ? load->peak_memory_bytes : 0;
  }
};

Option option_of(const std::string& title, const AdvisedSet& entry, const Outline& outline) {
  const ParamsPtr& params = entry.defender.params;
  GuessCost cost = outline.options.rents().cheapest(*params);
  // A card that the user priced may be in the records alone.
  const auto set =
      std::ranges::find(outline.join.sets, params->describe(),
                        [](const ParameterSet& one) { return one.params->describe(); });
  if (const auto attack = cheapest_attack(*set, outline.options.prices, Origin::modelled)) {
    const GuessCost own{{{.name = attack->record->device.name}, attack->dollars_per_hour},
                        attack->rate,
                        false,
                        cost.custom_dollars};
    if (own.dollars() < cost.dollars()) cost = own;
  }
  return {title, {params}, cost, &entry, entry.defender.figures ? entry.advice.load : std::nullopt};
}

// The one that `tune` was told of, or else the commonest that is stored.
std::optional<Option> today_in(const Answer& answer, const advice::Audit& stored,
                               const Outline& outline) {
  if (answer.current) return option_of("Today", *answer.current, outline);
  if (stored.findings.empty()) return {};
  const advice::Finding commonest = std::ranges::max(
      stored.findings, {}, [](const advice::Finding& finding) { return finding.group.count; });
  return Option{"Today, most often", commonest.group, commonest.cost};
}

std::string times_in_words(double ratio) {
  return (ratio < 1000 ? fmt::format("{:g}", std::stod(fmt::format("{:.2g}", ratio)))
                       : format_large(ratio)) +
         " times";
}

std::string gain_in_words(const Option& advised, const std::optional<Option>& today) {
  const double dollars = advised.cost.value_or(GuessCost{}).dollars();
  if (!today || !today->cost)
    return fmt::format("makes a billion guesses cost {}", plain_dollars(1e9 * dollars));
  const double dearer = dollars / today->cost->dollars();
  return fmt::format("makes a guess {} {}", times_in_words(std::max(dearer, 1 / dearer)),
                     dearer >= 1 ? "dearer" : "CHEAPER");
}

std::string price_in_words(const Option& advised, const std::optional<Option>& today) {
  const double seconds = advised.load.value_or(Load{}).hash_seconds;
  const std::uint64_t bytes = advised.peak_bytes();
  if (!today || !today->load) {
    return fmt::format("{} a login and {} RAM at peak", format_seconds(seconds),
                       bytes == 0 ? "next to no" : format_size(bytes) + " of");
  }
  const double longer = seconds - today->load->hash_seconds;
  const auto [less, more] = std::minmax({bytes, today->peak_bytes()});
  return fmt::format(
      "{} {} login time and {} RAM at peak", format_seconds(std::abs(longer)),
      longer >= 0 ? "more" : "less",
      less == more ? "no more" : format_size(more - less) + (bytes == more ? " more" : " less"));
}

std::string decision_in_words(const Answer& answer, const std::optional<Option>& advised,
                              const std::optional<Option>& today) {
  if (!advised) {
    return answer.missing != 0
               ? "Decide nothing yet: a part of the measurements is missing, so they must be made "
                 "again."
               : "Change nothing yet: no acceptable setting was found to fit this server's budget.";
  }
  const std::string name = name_in_words(advised->set);
  if (answer.keeps(*advised->timed))
    return fmt::format("Keep today's setting, {}: nothing that we can adopt is clearly better.",
                       name);
  return fmt::format("Move to {}, which {}, for {}.", name, gain_in_words(*advised, today),
                     price_in_words(*advised, today));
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

Cell minimums_cell(const Option& option, const Budget& budget) {
  if (option.timed == nullptr || !option.timed->advice.minimums) return absent;
  Minimums minimums = *option.timed->advice.minimums;
  // The rule's guesses a second are another card's, and would be taken for the budget's.
  if (budget.attacker_below > 0) minimums.rule_hashes_per_second = 0;
  if (const std::string shortfall = shortfall_of(minimums); !shortfall.empty())
    return {shortfall, Tone::bad};
  return {minimums.meets_owasp ? "met" : "met; OWASP sets none", Tone::good};
}

Table options_table(const std::vector<Option>& options, const Budget& budget) {
  Table table{{""}, "w" + std::string(options.size(), 'w')};
  for (const Option& option : options) table.header.push_back(option.title);
  const auto add = [&](const std::string& label, const std::function<Cell(const Option&)>& cell) {
    Row& row = table.rows.emplace_back(Row{label});
    for (const Option& option : options) row.push_back(cell(option));
  };
  const auto add_timed = [&](const std::string& label,
                             const std::function<Cell(const Option&, const Load&)>& cell) {
    add(label, [&](const Option& option) {
      return option.load ? cell(option, *option.load) : Cell("not timed");
    });
  };
  add("Setting", [](const Option& option) { return name_in_words(option.set); });
  add_timed("Time of one hash", [](const Option& option, const Load& load) {
    return format_seconds(load.hash_seconds) + " in " + code_of(*option.timed);
  });
  add_timed(fmt::format("{:g}% of logins end within", budget.percentile), [](const Option&,
                                                                             const Load& load) {
    if (load.overloaded) return Cell("never: it overloads the server", Tone::bad);
    return Cell(format_seconds(load.latency_seconds) + (load.simulated ? ", simulated" : ""));
  });
  add_timed("RAM, at peak", [](const Option& option, const Load&) {
    return option.peak_bytes() == 0 ? "next to none" : format_size(option.peak_bytes());
  });
  add("Published minimums", [&](const Option& option) { return minimums_cell(option, budget); });
  add("A billion guesses, on rented cards", [](const Option& option) {
    return option.cost ? plain_dollars(1e9 * option.cost->dollars()) : "not known";
  });
  add("The same, on custom hardware", [](const Option& option) -> Cell {
    if (!option.cost) return "not known";
    const double dollars = 1e9 * option.cost->custom_dollars;
    return dollars < 1e-4 ? "under $0.0001" : rough_dollars(dollars);
  });
  return table;
}

std::string basis_of_costs(const Option& option) {
  return fmt::format(
      "The guesses are at one stolen hash. Each cost is the least of any card for rent, which for "
      "{} is "
      "the {}. No card was measured: a cost is modelled from the card's limits, or for an old "
      "scheme "
      "taken from a published rate. {} A common password falls early, whatever the hash.",
      option.title == "Advice" ? "the advice" : "today's setting",
      rent_in_words(option.cost.value_or(GuessCost{}).rent), custom_hardware_limits);
}

Figure options_figure(const std::vector<Option>& options) {
  Figure figure{.name = "brief",
                .title = "The cost of a billion guesses, on rented cards",
                .x = {.label = "Dollars"}};
  for (const Option& option : options) {
    if (!option.cost || !option.set.params) continue;
    figure.bars.push_back({option.title, Origin::modelled, 1e9 * option.cost->dollars(),
                           Palette().next(option.set.params->scheme())});
  }
  return figure;
}

std::string others_in_words(const Answer& answer, const Option& advised, const Outline& outline) {
  std::vector<std::string> others;
  for (const AdvisedSet& choice : answer.choices) {
    if (&choice == advised.timed) continue;
    const GuessCost cost = option_of("", choice, outline).cost.value_or(GuessCost{});
    const bool is_listed = choice.advice.minimums && choice.advice.minimums->meets_owasp;
    others.push_back(fmt::format("{} ({}{})", choice.defender.params->scheme().title,
                                 plain_dollars(1e9 * cost.dollars()),
                                 is_listed ? "" : ", but OWASP does not list it"));
  }
  if (others.empty()) return "";
  return fmt::format(" Also tried, with the cost of a billion guesses on rented cards: {}.",
                     listed(others, 4));
}

// What should make a reader wait before signing.
std::vector<std::string> doubts_of(const Answer& answer, const AdvisedSet* choice) {
  std::vector<std::string> doubts;
  for (const AdvisedSet& entry : answer.refusals) {
    const std::string& title = entry.defender.params->scheme().title;
    if (entry.advice.limit.empty()) {
      doubts.push_back(fmt::format("There is no advice for {}, whose run failed.", title));
    } else if (choice == nullptr) {
      doubts.push_back(fmt::format("{} does not fit: {}.", title, entry.advice.reason));
    }
  }
  if (choice == nullptr) return doubts;
  if (is_weaker_than_today(answer, *choice))
    doubts.emplace_back(
        "The advice is weaker than today's setting, which the budget or the policy rules out.");
  if (choice->defender.had_busy_host())
    doubts.emplace_back("The machine was busy while the advice was timed, so more may fit.");
  if (std::ranges::count(choice->defender.warnings, "few-samples", &Warning::flag) != 0)
    doubts.emplace_back(
        "Too few logins were timed to be sure of the slowest, so watch them after the change.");
  if (!choice->advice.stood_in_for.empty()) doubts.push_back(explain_stand_in(*choice));
  return doubts;
}

List migration_of(const advice::Audit& stored, bool keeps) {
  const std::string weak = stored.findings.empty()
                               ? "Any hashes that do not meet the policy"
                               : fmt::format("The hashes that do not meet the policy, {} in all,",
                                             format_number(real(stored.failed)));
  return {
      {fmt::format(
           "Rehash at the next login. {}When a password proves right against an older hash, "
           "store a new one.",
           keeps ? "" : "Use the new setting for every new password. "),
       !stored.findings.empty() && stored.failed == 0
           ? "Wrap legacy hashes now, if any turn up. Every hash that was checked meets the policy."
           : "Wrap the legacy hashes now. " + weak +
                 " need not wait for a login: hash each again with this setting, keep its old "
                 "salt, "
                 "and delete the old hash. A login then runs both, and replaces the pair.",
       "Dormant accounts keep what they have, wrapped or not, for as long as nobody logs in, and "
       "so "
       "do backups. Set a date after which their hashes are deleted and their owners must reset."}};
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
  const advice::Audit stored = advice::audit(results, options.rents());
  const AdvisedSet* choice = decided_choice(answer, options.rents());
  const std::optional<Option> today = today_in(answer, stored, outline);
  const std::optional<Option> advised =
      choice != nullptr ? std::optional(option_of("Advice", *choice, outline)) : std::nullopt;
  const bool keeps = choice != nullptr && answer.keeps(*choice);

  Document document{.title = "How to hash our passwords",
                    .warnings = doubts(outline.join, results),
                    .is_one_page = true};
  document.add(Paragraph{decision_in_words(answer, advised, today), Voice::lead});
  if (const auto all = doubts_of(answer, choice); !all.empty())
    document.add(Paragraph{join(all, " "), Voice::warning});
  document.append(stored_section(stored, true));
  document.append({Heading{"What the server can afford", true},
                   Paragraph{question_in_words(answer.budget) + " " + provenance_of(answer) +
                             (advised ? others_in_words(answer, *advised, outline) : "")}});
  std::vector<Option> columns;
  if (today) columns.push_back(*today);
  if (advised && !keeps) columns.push_back(*advised);
  if (!columns.empty()) document.add(options_table(columns, answer.budget));
  if (!columns.empty() && columns.back().cost)
    document.add(Paragraph{basis_of_costs(columns.back()), Voice::note});
  // A page has room for one or the other.
  if (Figure figure = options_figure(columns);
      options.figures && stored.findings.empty() && !figure.bars.empty())
    document.add(std::move(figure));
  if (advised) document.append({Heading{"How to migrate", true}, migration_of(stored, keeps)});
  return document;
}

}  // namespace gpubench::report
