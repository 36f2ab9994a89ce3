#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "advice/answer.hpp"
#include "advice/minimums.hpp"
#include "advice/queue.hpp"
#include "advice/usage.hpp"
#include "core/units.hpp"
#include "eval/ceiling.hpp"
#include "eval/foreign.hpp"
#include "eval/layout.hpp"

namespace gpubench::advice {
namespace {

using eval::Row;

constexpr std::size_t schemes_in_a_table = 2;

std::string per_second(double rate) { return format_number(rate) + "/s"; }
std::string counted(std::uint64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", format_number(real(count)), noun, count == 1 ? "" : "s");
}
eval::Load load_of(const Entry& entry) { return entry.advice.load.value_or(eval::Load{}); }

std::string describe(const eval::Budget& budget) {
  std::vector<std::string> parts;
  if (budget.attacker_below > 0)
    parts.push_back("the attacker under " + per_second(budget.attacker_below));
  if (budget.latency_seconds > 0) {
    parts.push_back(fmt::format("{} a login at p{}", format_seconds(budget.latency_seconds),
                                budget.percentile));
  }
  if (budget.memory_bytes != 0) parts.push_back(format_size(budget.memory_bytes) + " a login");
  if (budget.total_memory_bytes != 0)
    parts.push_back(format_size(budget.total_memory_bytes) + " in all");
  if (budget.logins_per_second > 0)
    parts.push_back("logins at " + per_second(budget.logins_per_second));
  parts.push_back(counted(budget.cores, "core"));
  return join(parts);
}

std::string explain_latency(const eval::Budget& budget, const eval::Record& defender) {
  const std::uint64_t here = defender.provenance.host.cores;
  const std::string hashing = "measured with allocation, and with the other cores hashing too";
  if (budget.cores > here) {
    return fmt::format(
        "this machine has {}, not {}: hash times are {}, and taken to hold on the larger server{}",
        counted(here, "core"), budget.cores, hashing,
        budget.logins_per_second > 0 ? ", whose queue is simulated from them" : "");
  }
  return budget.logins_per_second > 0
             ? "with allocation and the wait in the queue, under random arrivals: real ones, or "
               "where too few "
               "would come in the time, a queue simulated from measured hashes"
             : hashing + "; there is no queue without --rate";
}

std::string heading(const Answer& answer) {
  std::vector<Row> rows{{"budget", describe(answer.budget)}};
  if (!answer.choices.empty()) {
    const eval::Record& defender = answer.choices.front().defender;
    const DeviceInfo& device = defender.device;
    rows.push_back({"defender", printable(eval::is_foreign(device)
                                              ? fmt::format("{} on {}", device.id, device.name)
                                              : fmt::format("{} ({}, {})", device.id, device.name,
                                                            device.driver))});
    rows.push_back(
        {"attacker", printable(fmt::format("{} ({})", answer.attacker.id, answer.attacker.name))});
    if (const std::string& ranked = answer.choices.front().advice.against;
        ranked != answer.attacker.id) {
      rows.back().back() += "; the search ranked against " + printable(ranked);
    }
    rows.push_back({"latency", explain_latency(answer.budget, defender)});
  }
  return eval::lay_out(rows, "lll");
}

std::string samples_cell(const Entry& entry) {
  const double percentile = entry.advice.budget.percentile;
  const std::uint64_t samples = load_of(entry).samples;
  return format_number(real(samples)) +
         (samples < samples_needed(percentile) ? fmt::format(", too few for p{}", percentile) : "");
}

std::string cores_cell(const Entry& entry) {
  const eval::Load load = load_of(entry);
  if (entry.advice.budget.logins_per_second == 0) {
    return fmt::format("{} a login, {} at once", load.cores_needed, counted(load.at_once, "login"));
  }
  return fmt::format("{} needed, {} busy on average", load.cores_needed,
                     format_number(load.busy_cores));
}

std::string memory_cell(const Entry& entry) {
  const eval::Load load = load_of(entry);
  std::string peak = format_size(load.peak_memory_bytes) + " at peak";
  if (entry.advice.budget.logins_per_second == 0) return peak;
  return fmt::format("{}, {} on average", peak, format_size(load.mean_memory_bytes));
}

std::string ceiling_cell(const Entry& entry) {
  return entry.ceiling ? "≤ " + per_second(entry.ceiling->hashes_per_second) : "-";
}

std::string limit_cell(const Entry& entry) {
  if (!entry.ceiling) return "-";
  std::string text = printable(entry.ceiling->limited_by);
  if (entry.ceiling->keep > 1)
    return text + fmt::format(", by a trade-off that keeps 1/{}", entry.ceiling->keep);
  if (entry.ceiling->kept_share < 1)
    text += fmt::format(", by a trade-off that keeps {:.0f}%", 100 * entry.ceiling->kept_share);
  return text;
}

std::string rule_cell(const Entry& entry) {
  if (!entry.advice.minimums) return "-";
  const double rate = entry.advice.minimums->rule_hashes_per_second;
  const double cached = entry.advice.minimums->rule_cached_hashes_per_second;
  if (rate == 0) return "met: one hash overfills its card";
  if (rate >= rule_limit) return fmt::format("NOT met: ≤ {} on its card", per_second(rate));
  return cached < rule_limit
             ? fmt::format("met: ≤ {} on its card", per_second(rate))
             : fmt::format("met: ≤ {}, but {} with cache", per_second(rate), per_second(cached));
}

std::string owasp_cell(const Entry& entry) {
  if (!entry.advice.minimums) return "-";
  const std::optional<bool> meets = entry.advice.minimums->meets_owasp;
  if (!meets) return "it lists no " + entry.scheme();
  return *meets ? "met" : "NOT met";
}

std::string side_by_side(std::span<const Entry> choices, const eval::Budget& budget) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& label,
                       const std::function<std::string(const Entry&)>& cell) {
    Row& row = rows.emplace_back(Row{label});
    for (const Entry& choice : choices) row.push_back(cell(choice));
  };
  add("", &Entry::scheme);
  add("memory",
      [](const Entry& entry) { return format_size(entry.defender.params->memory_bytes()); });
  std::vector<std::string> keys{"mcost", "tcost", "threads"};
  for (const Entry& choice : choices) {
    for (const Field& field : choice.defender.params->fields()) {
      if (std::ranges::count(keys, field.key) == 0) keys.push_back(field.key);
    }
  }
  for (const std::string& key : keys) {
    add(key, [&](const Entry& entry) {
      const std::vector<Field> fields = entry.defender.params->fields();
      const auto field = std::ranges::find(fields, key, &Field::key);
      return field != fields.end() ? field->text() : "-";
    });
  }
  add(fmt::format("latency at p{}", budget.percentile), [](const Entry& entry) {
    return format_seconds(load_of(entry).latency_seconds) +
           (load_of(entry).simulated ? ", simulated" : ", measured");
  });
  add("median latency",
      [](const Entry& entry) { return format_seconds(load_of(entry).median_seconds); });
  if (budget.logins_per_second > 0) {
    add("median hash",
        [](const Entry& entry) { return format_seconds(load_of(entry).hash_seconds); });
  }
  add("logins timed", samples_cell);
  add("runs that missed", [](const Entry& entry) { return std::to_string(entry.advice.misses); });
  add("cores", cores_cell);
  add("RAM", memory_cell);
  add("attacker's rate", [](const Entry& entry) {
    return entry.measured_rate ? fmt::format("≥ {}, measured", per_second(*entry.measured_rate))
                               : "not measured";
  });
  if (std::ranges::any_of(choices,
                          [](const Entry& entry) { return entry.published.has_value(); })) {
    add("published rate", [](const Entry& entry) {
      return entry.published
                 ? fmt::format("≥ {}, imported", per_second(entry.published->hashes_per_second))
                 : "-";
    });
  }
  add("attacker's ceiling",
      [](const Entry& entry) { return ceiling_cell(entry) + (entry.ceiling ? ", modelled" : ""); });
  add("limited by", limit_cell);
  add("10,000/s rule", rule_cell);
  add("OWASP's minimum", owasp_cell);
  return "\n" + eval::lay_out(rows, std::string(choices.size() + 1, 'l'));
}

std::string ceiling_notes(const Entry& choice) {
  std::string text;
  const auto add = [&](const std::string& words) {
    text += eval::wrap(fmt::format("For {}, {}.", choice.scheme(), words)) + "\n";
  };
  if (choice.raised_ceiling) {
    add(fmt::format("the ceiling is from another build, and today's is {}; run tune again",
                    per_second(*choice.raised_ceiling)));
  }
  if (const auto caveat = choice.ceiling ? eval::host_memory_caveat(*choice.ceiling) : std::nullopt)
    add("the ceiling " + *caveat);
  if (choice.published) add("the published rate is " + choice.published->credit());
  return text;
}

std::string owasp_note(const Answer& answer) {
  const eval::Advice& advice = answer.choices.front().advice;
  if (!advice.minimums || advice.minimums->owasp_hashes_per_second == 0) return "";
  return fmt::format("\nFor scale, OWASP's first Argon2id setting has a ceiling of {} on {}.\n",
                     per_second(advice.minimums->owasp_hashes_per_second),
                     eval::short_id(advice.against));
}

std::string memory_note(const Answer& answer) {
  const bool leaves_memory = std::ranges::any_of(answer.choices, [&](const Entry& choice) {
    return answer.budget.attacker_below == 0 &&
           2 * choice.defender.params->memory_bytes() <= answer.budget.memory_bytes;
  });
  return leaves_memory ? "Memory is left unused where no larger size that was searched fits the "
                         "time with a lower ceiling.\n"
                       : "";
}

std::string next_best(const Answer& answer) {
  if (answer.choices.empty()) return "";
  if (answer.runners_up.empty())
    return "No next best was run: there was no time, or nothing else fits.\n";
  std::vector<Row> rows{{"next best", "memory", "parameters",
                         fmt::format("p{}", answer.budget.percentile), "logins", "ceiling"}};
  for (const Entry& entry : answer.runners_up) {
    const eval::Load load = load_of(entry);
    rows.push_back({entry.scheme(), format_size(entry.defender.params->memory_bytes()),
                    flags_of(*entry.defender.params),
                    (load.simulated ? "~" : "") + format_seconds(load.latency_seconds),
                    format_number(real(load.samples)), ceiling_cell(entry)});
  }
  const bool simulated = std::ranges::any_of(
      answer.runners_up, [](const Entry& entry) { return load_of(entry).simulated; });
  return "\n" + eval::lay_out(rows, "lrlrrr") + "These were run only briefly" +
         (simulated ? ", and ~ is a simulated queue" : "") +
         "; give one's parameters to `tune` to confirm it.\n" +
         (answer.budget.attacker_below > 0
              ? "Costs within 5% are a tie, which goes to fewer lanes and then to less memory.\n"
              : "Ceilings within 5% are a tie, which goes to fewer lanes and then to more memory "
                "times serial time.\n");
}

std::string usage(const Entry& choice) {
  std::vector<Row> rows;
  for (const Usage& way : usages_of(*choice.defender.params)) {
    for (const std::string& line : way.lines)
      rows.push_back({&line == way.lines.data() ? "  " + way.means : "", line});
  }
  return fmt::format("\nTo use {}, with a random salt of 16 bytes:\n{}", choice.scheme(),
                     eval::lay_out(rows, "ll"));
}

}  // namespace

std::string explain_refusal(const Entry& entry) {
  const Params& params = *entry.defender.params;
  const std::string tried =
      fmt::format("{} ({})", flags_of(params), format_size(params.memory_bytes()));
  return entry.advice.limit.empty()
             ? fmt::format("{} ended as {} with {}: {}.", entry.scheme(),
                           eval::name_of(entry.defender.status), tried, entry.defender.reason)
             : fmt::format(
                   "{} does not fit: the limit that binds is {}. With {}, {}. What would fit: {}.",
                   entry.scheme(),
                   entry.advice.limit == "host" ? "this machine" : "--" + entry.advice.limit, tried,
                   entry.advice.reason, entry.advice.remedy);
}

std::string format_answer(const Answer& answer) {
  std::string text = heading(answer);
  const std::span<const Entry> choices = answer.choices;
  for (std::size_t first = 0; first < choices.size(); first += schemes_in_a_table) {
    text +=
        side_by_side(choices.subspan(first, std::min(schemes_in_a_table, choices.size() - first)),
                     answer.budget);
  }
  if (!choices.empty()) text += owasp_note(answer) + memory_note(answer);
  for (const Entry& choice : choices) text += ceiling_notes(choice);
  text += next_best(answer);
  for (const Entry& choice : choices) text += usage(choice);
  for (const Entry& entry : answer.refusals)
    text += "\n" + eval::wrap(printable(explain_refusal(entry))) + "\n";
  return text + "\n" + eval::wrap("Verdict: " + verdict(answer)) + "\n";
}

}  // namespace gpubench::advice
