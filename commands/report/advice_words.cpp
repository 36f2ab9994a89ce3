// The sentences about an answer that `tune` and the brief share.
#include <fmt/core.h>

#include <algorithm>

#include "commands/advice/family.hpp"
#include "commands/advice/minimums.hpp"
#include "commands/report/advice.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::report {
namespace {

using advice::AdvisedSet;
using advice::Answer;

// So that 8 KiB which "does not fit" is not blamed on the hash.
std::string startup_clause(const AdvisedSet& entry) {
  const std::optional<Figures>& figures = entry.defender.figures;
  if (!figures || !figures->startup_seconds) return "";
  return fmt::format(
      " The program's start-up is {} of each hash, which a server would pay only once; a worker: "
      "device leaves it out.",
      format_seconds(*figures->startup_seconds));
}

std::string shortfall_sentence(const AdvisedSet& entry) {
  const std::string shortfall = shortfall_of(entry.advice.minimums);
  return shortfall.empty() ? "" : fmt::format(" That is {}.", shortfall);
}

bool has_less_memory(const AdvisedSet& entry, const AdvisedSet& today) {
  const std::optional<std::uint64_t> bytes = today.defender.params->costly_bytes();
  return bytes && real(entry.defender.params->memory_bytes()) < same_memory * real(*bytes);
}

std::string against_today(std::string_view subject, const AdvisedSet& entry,
                          const AdvisedSet& today) {
  if (!entry.ceiling || !today.ceiling) return "";
  const double dearer = today.ceiling->hashes_per_second / entry.ceiling->hashes_per_second;
  std::string text = fmt::format(
      " {} for {} is {} times {} to attack", subject, entry.defender.params->scheme().title,
      format_number(std::max(dearer, 1 / dearer)), dearer >= 1 ? "dearer" : "CHEAPER");
  if (today.defender.figures && today.advice.load && entry.advice.load) {
    text += fmt::format(
        ", for {} times the login time",
        format_number(entry.advice.load->hash_seconds / today.advice.load->hash_seconds));
  }
  return text + ".";
}

}  // namespace

bool is_weaker_than_today(const Answer& answer, const AdvisedSet& entry) {
  if (!answer.current) return false;
  const AdvisedSet& today = *answer.current;
  return has_less_memory(entry, today) ||
         (entry.ceiling && today.ceiling &&
          entry.ceiling->hashes_per_second > today.ceiling->hashes_per_second);
}

std::string code_of(const AdvisedSet& entry) {
  if (!entry.advice.timed_in.empty()) return printable(entry.advice.timed_in);
  const DeviceInfo& device = entry.defender.device;
  const LibraryUse* use = entry.defender.params->scheme().use_on(device.id);
  if (use != nullptr) return use->library->title;
  return is_foreign(device) ? "the site's own code" : "our own code";
}

std::string explain_stand_in(const AdvisedSet& entry) {
  if (entry.advice.stood_in_for.empty()) return "";
  return fmt::format(
      "For {}, {} stood in for {}, which could not be run here and may be slower. Time a real "
      "login "
      "before you deploy it.",
      entry.defender.params->scheme().title, code_of(entry), printable(entry.advice.stood_in_for));
}

std::string settings_in_words(const Params& params) {
  const std::string& time = params.scheme().time.key;
  std::vector<std::string> parts;
  if (const auto bytes = params.costly_bytes()) parts.push_back(format_size(*bytes) + " of memory");
  parts.push_back("a time cost of " + format_number(real(params.count(time).value_or(0))));
  for (const Field& field : params.notable_fields()) {
    if (field.key == "mcost" || field.key == time) continue;
    if (field.key != "threads") {
      parts.push_back(std::holds_alternative<std::string>(field.value)
                          ? fmt::format("the {} {}", field.text(), field.key)
                          : fmt::format("{} {}", replaced(field.key, "_", " "), field.text()));
    } else if (field.text() != "1") {
      parts.push_back(field.text() + " lanes");
    }
  }
  return listed(parts, parts.size());
}

std::string shortfall_of(const std::optional<Minimums>& minimums) {
  std::vector<std::string> missed;
  if (minimums && minimums->meets_owasp == false) missed.emplace_back("OWASP's minimum");
  if (minimums && minimums->rule_hashes_per_second >= advice::rule_limit)
    missed.emplace_back("the 10,000 guesses/s rule's minimum");
  return missed.empty() ? "" : "under " + join(missed, " and ");
}

std::string cores_in_words(const Budget& budget) {
  return budget.core_quota > 0 ? fmt::format("{} cores", budget.core_quota)
                               : counted(budget.cores, "core");
}

std::string explain_refusal(const AdvisedSet& entry) {
  const Params& params = *entry.defender.params;
  const std::string tried =
      advice::flags_of(params) + (params.costly_bytes() ? " (" + params.swept_text() + ")" : "");
  if (entry.advice.limit.empty()) {
    return fmt::format("{} ended as {} with {}: {}.", entry.scheme(),
                       name_of(entry.defender.status), tried, entry.defender.reason);
  }
  const std::string& policy = entry.advice.budget.policy;
  const std::string floor =
      policy.empty() || policy == "none"
          ? ""
          : fmt::format(" Nothing under the minimum of {} is advised.", printable(policy));
  return fmt::format(
      "{} does not fit: the limit that binds is {}. With {}{}, {}.{}{} What would fit: {}.",
      entry.scheme(), entry.advice.limit == "host" ? "this machine" : "--" + entry.advice.limit,
      tried, entry.defender.figures ? " in " + code_of(entry) : "", entry.advice.reason,
      startup_clause(entry), floor, entry.advice.remedy);
}

std::string explain_library(const Answer& answer, const AdvisedSet& entry) {
  const Params& params = *entry.defender.params;
  const std::string title = code_of(entry);
  if (!entry.advice.limit.empty()) {
    return fmt::format("In {}, {} does not fit: with {}, {}.", title, params.scheme().title,
                       settings_in_words(params), entry.advice.reason);
  }
  if (!entry.fits()) return fmt::format("{} was not timed: {}.", title, entry.defender.reason);

  const Load load = entry.advice.load.value_or(Load{});
  const std::string times =
      fmt::format("a hash takes {}, and {:g}% of logins end within {}{}",
                  format_seconds(load.hash_seconds), answer.budget.percentile,
                  format_seconds(load.latency_seconds), load.simulated ? " (simulated)" : "");
  const auto choice = std::ranges::find(answer.choices, entry.scheme(), &AdvisedSet::scheme);
  const bool has_choice = choice != answer.choices.end();
  if (has_choice && choice->defender.params->describe() == params.describe()) {
    return fmt::format("In {}, the same {} settings fit: {}.", title, params.scheme().title, times);
  }
  std::string text = fmt::format("In {}, {} fits with {}: {}.", title, params.scheme().title,
                                 settings_in_words(params), times);
  if (has_choice && choice->ceiling && entry.ceiling) {
    text += fmt::format(
        " The attacker's ceiling is then {} times as high.",
        format_number(entry.ceiling->hashes_per_second / choice->ceiling->hashes_per_second));
  }
  if (is_weaker_than_today(answer, entry)) text += " That is weaker than today's setting.";
  return text + shortfall_sentence(entry);
}

std::string explain_current(const Answer& answer) {
  if (!answer.current) return "";
  const AdvisedSet& today = *answer.current;
  const Params& params = *today.defender.params;
  std::string text = fmt::format("Today's setting is {} with {}.{}", params.scheme().title,
                                 settings_in_words(params), shortfall_sentence(today));
  const std::optional<Load> load = today.defender.figures ? today.advice.load : std::nullopt;
  if (!load) {
    text += fmt::format(" It was not timed: {}.", today.defender.reason);
  } else {
    text += fmt::format(" In {}, a hash takes {}{}.", code_of(today),
                        format_seconds(load->hash_seconds),
                        today.fits() ? "" : ", and that misses the budget: " + today.advice.reason);
  }
  for (const AdvisedSet& choice : answer.choices) {
    if (answer.keeps(choice)) {
      text += fmt::format(
          " The advice for {} is to keep it, since nothing that fits is clearly better.",
          params.scheme().title);
      continue;
    }
    text += against_today("The advice", choice, today);
    if (!has_less_memory(choice, today)) continue;
    const bool is_forced = !answer.budget.policy.empty() && choice.defender.params->costly_bytes();
    text += is_forced ? " The budget forces it below today's memory."
                      : " It has less memory than today's.";
  }
  for (const AdvisedSet& entry : answer.withdrawn) {
    text += against_today("The best that was found", entry, today);
    if (has_less_memory(entry, today)) text += " It has less memory than today's.";
  }
  return text;
}

}  // namespace gpubench::report
