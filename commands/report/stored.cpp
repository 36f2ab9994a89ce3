#include "commands/report/stored.hpp"

#include <fmt/core.h>

#include "commands/report/advice.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {

std::string brief_name(const Params& params) {
  std::string text = params.scheme().name;
  for (const Field& field : params.notable_fields())
    text += fmt::format(" {}={}", field.key, field.text());
  return params.scheme().has("mcost")
             ? fmt::format("{} ({})", text, format_size(params.memory_bytes()))
             : text;
}

std::string brief_name(const StoredSet& set) {
  return (set.params ? brief_name(*set.params) : set.unmodelled) +
         (set.rounds != 0 ? fmt::format(" tcost={}", set.rounds) : "") +
         (set.is_salted() ? "" : ", no salt");
}

std::string name_in_words(const StoredSet& set) {
  if (set.params) {
    return fmt::format("{} with {}{}", set.params->scheme().title, settings_in_words(*set.params),
                       set.flaw.empty() ? "" : ", and " + set.flaw);
  }
  return set.unmodelled + (set.rounds != 0 ? " with " + counted(set.rounds, "round") : "") +
         (set.is_salted() ? "" : " with no salt");
}

std::string plain_dollars(double dollars) {
  return dollars == 0 ? "nothing" : dollars < 0.01 ? "under $0.01" : format_dollars(dollars);
}

std::string rough_dollars(double dollars) {
  return "about " + format_dollars(std::stod(fmt::format("{:.0e}", dollars)));
}

std::string rent_in_words(const Rent& rent) {
  return fmt::format("{} at {} an hour, {}", rent.card.name, format_dollars(rent.dollars_per_hour),
                     rent.date.empty() ? "as given" : "its rent on " + rent.date);
}

std::string breach_in_words(const advice::Audit& audit, std::string (*name)(const StoredSet&)) {
  const std::uint64_t priced = audit.passed + audit.failed - audit.unpriced;
  if (priced == 0) return "";
  std::string text = fmt::format(
      "To try a thousand guesses on {} costs {}, and a million {}{}.",
      priced == 1 ? "the one account" : fmt::format("each of the {}", counted(priced, "account")),
      plain_dollars(1e3 * audit.dollars_for_all), plain_dollars(1e6 * audit.dollars_for_all),
      audit.unpriced == 0 ? "" : fmt::format("; {} more could not be priced", audit.unpriced));
  std::vector<const advice::Finding*> cheap;
  for (const advice::Finding& finding : audit.findings) {
    if (audit.is_cheap(finding)) cheap.push_back(&finding);
  }
  std::ranges::stable_sort(cheap, {}, [](const advice::Finding* finding) {
    return finding->dollars_for_all().value_or(0) / real(finding->group.count);
  });
  std::vector<std::string> names;
  std::uint64_t accounts = 0;
  double dollars = 0;
  for (const advice::Finding* finding : cheap) {
    names.push_back(name(finding->group));
    accounts += finding->group.count;
    dollars += finding->dollars_for_all().value_or(0);
  }
  if (!cheap.empty()) {
    text += fmt::format(" The cheap part is {}: a million guesses on {} cost {}.", listed(names, 3),
                        accounts == 1 ? "that account" : "those " + counted(accounts, "account"),
                        plain_dollars(1e6 * dollars));
  }
  if (std::ranges::any_of(audit.findings, [](const advice::Finding& finding) {
        return !finding.group.is_salted();
      }))
    text += " Where there is no salt, one guess tries every account.";
  return text;
}

Blocks stored_section(const advice::Audit& audit, bool is_minor) {
  constexpr std::size_t most_rows = 7;
  if (audit.findings.empty()) return {};
  Table table{{"Stored as", "Accounts", "A billion guesses at one", "Policy"}, "wrrl"};
  std::uint64_t others = 0;
  for (const advice::Finding& finding : audit.findings) {
    if (table.rows.size() + 1 == most_rows && audit.findings.size() > most_rows) {
      others += finding.group.count;
      continue;
    }
    const std::optional<double> all = finding.dollars_for_all();
    table.rows.push_back({name_in_words(finding.group), count_cell(finding.group.count),
                          finding.cost ? plain_dollars(1e9 * finding.cost->dollars())
                          : all        ? "nothing"
                                       : "not known",
                          finding.passes() ? Cell("met", Tone::good) : Cell("not met", Tone::bad)});
  }
  if (others != 0) {
    table.rows.push_back({counted(audit.findings.size() - table.rows.size(), "other setting"),
                          count_cell(others), absent, absent});
  }
  std::string words = breach_in_words(audit, name_in_words);
  if (audit.locked != 0)
    words += fmt::format(" Beside these, {} no hash.",
                         counted(audit.locked, "account") + (audit.locked == 1 ? " has" : " have"));
  return {Heading{"What is stored today", is_minor}, std::move(table),
          Paragraph{std::string(trimmed(words + " " + lists_illustration))}};
}

}  // namespace gpubench::report
