#include "commands/report/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "commands/advice/family.hpp"
#include "commands/advice/minimums.hpp"
#include "commands/advice/queue.hpp"
#include "commands/report/decision.hpp"
#include "commands/report/naming.hpp"
#include "commands/report/stored.hpp"
#include "commands/report/tables.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"
#include "measure/ceiling/ceiling.hpp"

namespace gpubench::report {
namespace {

using advice::AdvisedSet;
using advice::Answer;
using advice::flags_of;

constexpr std::size_t schemes_in_a_table = 2;

std::string per_second(double rate) { return format_number(rate) + "/s"; }
Load load_of(const AdvisedSet& entry) { return entry.advice.load.value_or(Load{}); }

std::string describe(const Budget& budget) {
  std::vector<std::string> parts;
  if (budget.attacker_below > 0)
    parts.push_back("the attacker under " + per_second(budget.attacker_below));
  if (budget.latency_seconds > 0) {
    parts.push_back(fmt::format("{} a login at p{}", format_seconds(budget.latency_seconds),
                                budget.percentile));
  }
  if (budget.least_memory_bytes != 0)
    parts.push_back("at least " + format_size(budget.least_memory_bytes));
  if (budget.memory_bytes != 0) parts.push_back(format_size(budget.memory_bytes) + " a login");
  if (budget.total_memory_bytes != 0)
    parts.push_back(format_size(budget.total_memory_bytes) + " in all");
  if (budget.logins_per_second > 0)
    parts.push_back("logins at " + per_second(budget.logins_per_second));
  parts.push_back(cores_in_words(budget));
  if (!budget.policy.empty()) parts.push_back("policy " + printable(budget.policy));
  if (!budget.stack.empty()) parts.push_back("stack " + printable(budget.stack));
  return join(parts);
}

std::string explain_latency(const Budget& budget, const Record& defender) {
  const std::uint64_t here = defender.provenance.host.cores;
  const std::string hashing = "measured with allocation, and with the other cores hashing too";
  if (budget.core_quota > 0) {
    return fmt::format(
        "hash times are measured on whole cores, with allocation; the latency is simulated from "
        "them, with every hash {} times as slow for the quota",
        format_number(real(budget.cores) / budget.core_quota));
  }
  if (budget.cores > here) {
    return fmt::format(
        "this machine has {}, not {}: hash times are {}, and taken to hold on the larger server{}",
        counted(here, "core"), budget.cores, hashing,
        budget.logins_per_second > 0 ? ", whose queue is simulated from them" : "");
  }
  return budget.logins_per_second > 0
             ? "with allocation and the wait in the queue, under random arrivals: real ones, or "
               "where too few would come in the time, a queue simulated from measured hashes"
             : hashing + "; there is no queue without --rate";
}

Table heading(const Answer& answer) {
  std::vector<Row> rows{{"budget", describe(answer.budget)}};
  if (!answer.choices.empty()) {
    const Record& defender = answer.choices.front().defender;
    std::vector<std::string> ids;
    for (const AdvisedSet& choice : answer.choices) {
      const DeviceInfo& device = choice.defender.device;
      const std::string id = !choice.advice.timed_in.empty() ? code_of(choice)
                             : is_foreign(device)
                                 ? device.id
                                 : fmt::format("{} ({})", device.id, device.driver);
      if (std::ranges::count(ids, id) == 0) ids.push_back(id);
    }
    rows.push_back(
        {"defender", printable(listed(ids, ids.size()) + " on " + defender.device.name)});
    rows.push_back(
        {"attacker", printable(fmt::format("{} ({})", answer.attacker.id, answer.attacker.name))});
    if (const std::string& ranked = answer.choices.front().advice.against;
        ranked != answer.attacker.id) {
      rows.back().back().text += "; the search ranked against " + printable(ranked);
    }
    rows.push_back({"latency", explain_latency(answer.budget, defender)});
  }
  return {.alignment = "lw", .rows = rows};
}

std::string samples_cell(const AdvisedSet& entry) {
  const double percentile = entry.advice.budget.percentile;
  const std::uint64_t samples = load_of(entry).samples;
  return format_number(real(samples)) + (samples < advice::samples_needed(percentile)
                                             ? fmt::format(", too few for p{}", percentile)
                                             : "");
}

std::string cores_cell(const AdvisedSet& entry) {
  const Load load = load_of(entry);
  if (const Budget& budget = entry.advice.budget; budget.core_quota > 0) {
    return fmt::format("{} of {} busy on average", format_number(load.busy_cores),
                       budget.core_quota);
  }
  if (entry.advice.budget.logins_per_second == 0) {
    return fmt::format("{} a login, {} at once", load.cores_needed, counted(load.at_once, "login"));
  }
  return fmt::format("{} needed, {} busy on average", load.cores_needed,
                     format_number(load.busy_cores));
}

std::string ram_cell(const AdvisedSet& entry) {
  if (!entry.defender.params->costly_bytes()) return absent;
  const Load load = load_of(entry);
  std::string peak = format_size(load.peak_memory_bytes) + " at peak";
  if (entry.advice.budget.logins_per_second == 0) return peak;
  return fmt::format("{}, {} on average", peak, format_size(load.mean_memory_bytes));
}

std::string ceiling_cell(const AdvisedSet& entry) {
  return entry.ceiling ? bounded(Origin::modelled, per_second(entry.ceiling->hashes_per_second))
                       : "-";
}

std::string limit_cell(const AdvisedSet& entry) {
  if (!entry.ceiling) return "-";
  std::string text = printable(entry.ceiling->limited_by);
  if (entry.ceiling->keep > 1)
    return text + fmt::format(", by a trade-off that keeps 1/{}", entry.ceiling->keep);
  if (entry.ceiling->kept_share < 1)
    text += fmt::format(", by a trade-off that keeps {:.0f}%", 100 * entry.ceiling->kept_share);
  return text;
}

std::string rule_cell(const AdvisedSet& entry) {
  if (!entry.advice.minimums) return "-";
  const double rate = entry.advice.minimums->rule_hashes_per_second;
  const double cached = entry.advice.minimums->rule_cached_hashes_per_second;
  if (rate == 0) return "met: one hash overfills its card";
  if (rate >= advice::rule_limit) return fmt::format("NOT met: ≤ {} on its card", per_second(rate));
  return cached < advice::rule_limit
             ? fmt::format("met: ≤ {} on its card", per_second(rate))
             : fmt::format("met: ≤ {}, but {} with cache", per_second(rate), per_second(cached));
}

std::string owasp_cell(const AdvisedSet& entry) {
  if (!entry.advice.minimums) return "-";
  const std::optional<bool> meets = entry.advice.minimums->meets_owasp;
  if (!meets) return "it lists no " + entry.scheme();
  return *meets ? "met" : "NOT met";
}

Table side_by_side(std::span<const AdvisedSet> choices, const Budget& budget, const Rents& rents) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& label,
                       const std::function<std::string(const AdvisedSet&)>& cell) {
    Row row{label};
    for (const AdvisedSet& choice : choices) row.emplace_back(cell(choice));
    if (std::ranges::count(row, absent, &Cell::text) < std::ssize(choices)) rows.push_back(row);
  };
  add("", &AdvisedSet::scheme);
  add("timed in", [](const AdvisedSet& entry) { return code_of(entry); });
  add("memory", [](const AdvisedSet& entry) { return memory_cell(*entry.defender.params); });
  std::vector<std::string> keys{"mcost", "tcost", "threads"};
  for (const AdvisedSet& choice : choices) {
    for (const Field& field : choice.defender.params->fields()) {
      if (std::ranges::count(keys, field.key) == 0) keys.push_back(field.key);
    }
  }
  for (const std::string& key : keys) {
    add(key, [&](const AdvisedSet& entry) {
      const std::vector<Field> fields = entry.defender.params->fields();
      const auto field = std::ranges::find(fields, key, &Field::key);
      return field != fields.end() ? field->text() : "-";
    });
  }
  add(fmt::format("latency at p{}", budget.percentile), [](const AdvisedSet& entry) {
    return format_seconds(load_of(entry).latency_seconds) +
           (load_of(entry).simulated ? ", simulated" : ", measured");
  });
  add("median latency",
      [](const AdvisedSet& entry) { return format_seconds(load_of(entry).median_seconds); });
  if (budget.logins_per_second > 0 || budget.core_quota > 0) {
    add("median hash",
        [](const AdvisedSet& entry) { return format_seconds(load_of(entry).hash_seconds); });
  }
  add("allowed for a hash", [](const AdvisedSet& entry) {
    return entry.advice.allowed_seconds > 0 ? format_seconds(entry.advice.allowed_seconds) : absent;
  });
  add("logins timed", samples_cell);
  add("runs that missed",
      [](const AdvisedSet& entry) { return std::to_string(entry.advice.misses); });
  add("cores", cores_cell);
  add("RAM", ram_cell);
  add("attacker's rate", [](const AdvisedSet& entry) {
    return entry.measured_rate
               ? bounded(Origin::measured, per_second(*entry.measured_rate)) + ", measured"
               : "not measured";
  });
  if (std::ranges::any_of(choices,
                          [](const AdvisedSet& entry) { return entry.published.has_value(); })) {
    add("published rate", [](const AdvisedSet& entry) {
      return entry.published
                 ? bounded(Origin::imported, per_second(entry.published->hashes_per_second)) +
                       ", imported"
                 : "-";
    });
  }
  add("attacker's ceiling", [](const AdvisedSet& entry) {
    return ceiling_cell(entry) + (entry.ceiling ? ", modelled" : "");
  });
  add("limited by", limit_cell);
  add("a billion guesses", [&](const AdvisedSet& entry) {
    const GuessCost cost = rents.cheapest(*entry.defender.params);
    return fmt::format("≥ {} on {}", format_dollars(1e9 * cost.dollars()), cost.rent.card.id);
  });
  add("on custom hardware", [&](const AdvisedSet& entry) {
    return rough_dollars(1e9 * rents.cheapest(*entry.defender.params).custom_dollars);
  });
  add("10,000/s rule", rule_cell);
  add("OWASP's minimum", owasp_cell);
  return {.alignment = std::string(choices.size() + 1, 'l'), .rows = rows};
}

bool has_memory(const AdvisedSet& entry) {
  return entry.defender.params->costly_bytes().has_value();
}

List notes_on(const Answer& answer, const Rents& rents) {
  List notes;
  std::set<std::string> cards;
  for (const AdvisedSet& choice : answer.choices) {
    const Rent rent = rents.cheapest(*choice.defender.params).rent;
    cards.insert(rent.card.id + " is " + rent_in_words(rent));
    if (std::string words = explain_stand_in(choice); !words.empty()) notes.items.push_back(words);
  }
  notes.items.push_back(fmt::format("A cost is at the ceiling of the cheapest card: {}. {}",
                                    join({cards.begin(), cards.end()}, "; "),
                                    custom_hardware_limits));
  const Advice& first = answer.choices.front().advice;
  if (first.minimums && first.minimums->owasp_hashes_per_second != 0) {
    notes.items.push_back(fmt::format("For scale, OWASP's first setting has a ceiling of {} on {}.",
                                      per_second(first.minimums->owasp_hashes_per_second),
                                      short_id(first.against)));
  }
  if (answer.budget.attacker_below == 0 &&
      std::ranges::any_of(answer.choices, [&](const AdvisedSet& choice) {
        const std::optional<std::uint64_t> bytes = choice.defender.params->costly_bytes();
        return bytes && 2 * *bytes <= answer.budget.memory_bytes;
      })) {
    notes.items.emplace_back(
        "Memory is left unused where a larger size would not fit the time, or would leave too few "
        "passes to hold a GPU.");
  }
  for (const AdvisedSet& choice : answer.choices) {
    const auto add = [&](const std::string& words) {
      notes.items.push_back(fmt::format("For {}, {}.", choice.scheme(), words));
    };
    if (const std::optional<Optimum>& optimum = choice.advice.optimum) {
      const std::string shortfall = shortfall_of(optimum->minimums);
      add(
          fmt::format("the pure GPU optimum would be {} ({}{}), with a ceiling of {} on {}; the "
                      "advice gives up some of that for memory, which custom hardware pays for",
                      printable(optimum->flags), format_size(optimum->memory_bytes),
                      shortfall.empty() ? "" : ", " + shortfall,
                      per_second(optimum->hashes_per_second), short_id(choice.advice.against)));
    }
    if (const auto& figures = choice.defender.figures; figures && figures->startup_seconds) {
      add(fmt::format("{} of each hash is the program's start-up; a worker: device leaves that out",
                      format_seconds(*figures->startup_seconds)));
    }
    if (choice.raised_ceiling) {
      add(fmt::format("the ceiling is from another build, and today's is {}; run tune again",
                      per_second(*choice.raised_ceiling)));
    }
    if (const auto caveat = choice.ceiling ? host_memory_caveat(*choice.ceiling) : std::nullopt)
      add("the ceiling " + *caveat);
    if (choice.published) add("the published rate is " + choice.published->credit());
    if (const auto shortcut = choice.defender.params->shortcut()) add(shortcut->explanation);
  }
  // With no memory cost, there is only one kind of choice.
  if (answer.runners_up.empty() && std::ranges::any_of(answer.choices, has_memory))
    notes.items.emplace_back("No next best was run: there was no time, or nothing else fits.");
  return notes;
}

void add_next_best(const Answer& answer, Blocks& blocks) {
  Table table{{"next best", "memory", "parameters", fmt::format("p{}", answer.budget.percentile),
               "logins", "ceiling"},
              "lrlrrr"};
  bool simulated = false;
  List warnings;
  for (const AdvisedSet& entry : answer.runners_up) {
    const Load load = load_of(entry);
    simulated = simulated || load.simulated;
    const std::string shortfall = shortfall_of(entry.advice.minimums);
    if (!shortfall.empty()) {
      warnings.items.push_back(fmt::format("! {} {} is {}.", entry.scheme(),
                                           flags_of(*entry.defender.params), shortfall));
    }
    table.rows.push_back({entry.scheme() + (shortfall.empty() ? "" : " !"),
                          memory_cell(*entry.defender.params), flags_of(*entry.defender.params),
                          (load.simulated ? "~" : "") + format_seconds(load.latency_seconds),
                          format_number(real(load.samples)), ceiling_cell(entry)});
  }
  blocks.emplace_back(std::move(table));
  if (!warnings.items.empty()) blocks.emplace_back(std::move(warnings));
  blocks.emplace_back(Paragraph{
      fmt::format("These were run only briefly{}; give one's parameters to `tune` to confirm it.",
                  simulated ? ", and ~ is simulated" : ""),
      Voice::note});
}

// A call is given only with parameters that were measured to fit in its own library.
void add_calls(const Answer& answer, const AdvisedSet& choice, Blocks& blocks) {
  const Scheme& scheme = choice.defender.params->scheme();
  Table table{.alignment = "ll"};
  const auto add_call = [&](const AdvisedSet& entry) {
    const LibraryUse* use = scheme.use_on(entry.defender.device.id);
    if (use == nullptr || !entry.fits()) return;
    const std::vector<std::string> lines = use->source(*entry.defender.params);
    for (const std::string& line : lines)
      table.rows.push_back({&line == lines.data() ? "  " + use->library->title : "", line});
  };
  add_call(choice);
  List notes;
  for (const AdvisedSet& entry : answer.libraries) {
    if (entry.scheme() != scheme.name) continue;
    if (!is_weaker_than_today(answer, entry) || is_weaker_than_today(answer, choice))
      add_call(entry);
    notes.items.push_back(explain_library(answer, entry));
  }
  table.rows.push_back({"  shell", fmt::format("lyra2-gpubench hash --scheme {} {} --salt-hex SALT",
                                               scheme.name, flags_of(*choice.defender.params))});
  blocks.emplace_back(
      Paragraph{fmt::format("To use {}, with a random salt of 16 bytes:", scheme.name)});
  blocks.emplace_back(std::move(table));
  if (notes.items.empty() && !scheme.libraries.empty() && !is_foreign(choice.defender.device))
    notes.items.emplace_back("No library was timed with it in these records, so no call is given.");
  if (!notes.items.empty()) blocks.emplace_back(std::move(notes));
}

// One scheme's alone, so that what is pasted is what the brief decides.
void add_settings(const Answer& answer, const AdvisedSet& choice, Blocks& blocks) {
  if (choice.advice.settings.empty()) return;
  blocks.emplace_back(Paragraph{fmt::format(
      "The advice for {} is {}{}. Its settings are:", printable(answer.budget.stack),
      choice.scheme(),
      answer.choices.size() > 1 ? ", by its cost on both kinds of hardware; --scheme picks another"
                                : "")});
  blocks.emplace_back(Code{split(choice.advice.settings, '\n'), false});
}

}  // namespace

Blocks answer_blocks(const Answer& answer, const Rents& rents) {
  Blocks blocks{heading(answer)};
  const std::span<const AdvisedSet> choices = answer.choices;
  for (std::size_t first = 0; first < choices.size(); first += schemes_in_a_table) {
    blocks.emplace_back(
        side_by_side(choices.subspan(first, std::min(schemes_in_a_table, choices.size() - first)),
                     answer.budget, rents));
  }
  if (!choices.empty()) blocks.emplace_back(notes_on(answer, rents));
  if (!choices.empty() && !answer.runners_up.empty()) add_next_best(answer, blocks);
  for (const AdvisedSet& choice : choices) {
    if (answer.budget.stack.empty()) add_calls(answer, choice, blocks);
  }
  for (const AdvisedSet& entry : answer.refusals)
    blocks.emplace_back(Paragraph{explain_refusal(entry)});
  if (answer.current) blocks.emplace_back(Paragraph{explain_current(answer)});
  blocks.emplace_back(Paragraph{"Verdict: " + verdict(answer).text, Voice::lead});
  if (const AdvisedSet* decided = decided_choice(answer, rents))
    add_settings(answer, *decided, blocks);
  return blocks;
}

}  // namespace gpubench::report
