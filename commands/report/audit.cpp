#include "commands/report/audit.hpp"

#include <fmt/core.h>

#include <set>

#include "commands/report/naming.hpp"
#include "commands/report/stored.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/files/json.hpp"

namespace gpubench::report {
namespace {

using advice::Audit;
using advice::Finding;

struct VerdictWords {
  const char* in_json;
  const char* in_table;
};

VerdictWords words_for(advice::Verdict verdict) {
  constexpr std::array<VerdictWords, 5> words{{{"pass", "pass"},
                                               {"fail", "FAIL"},
                                               {"unlisted", "FAIL: not listed"},
                                               {"not modelled", "FAIL: not modelled"},
                                               {"too costly", "FAIL: too costly"}}};
  return words.at(static_cast<std::size_t>(verdict));
}

Table findings_table(const Audit& audit) {
  const advice::Rules& rules = audit.rules;
  Table table{{"count", "parameters", "published/s", "ceiling/s"}, "rlrr"};
  if (!rules.policy.is_none()) table.header.push_back(rules.policy.name);
  if (rules.attacker_below != 0)
    table.header.push_back(fmt::format("below {}/s", format_number(rules.attacker_below)));
  table.alignment.resize(table.header.size(), 'l');
  for (const Finding& finding : audit.findings) {
    Row& row = table.rows.emplace_back(Row{
        count_cell(finding.group.count), brief_name(finding.group),
        finding.published
            ? bounded(Origin::imported, format_number(finding.published->hashes_per_second))
            : absent,
        finding.group.params ? bounded(Origin::modelled, format_number(finding.ceiling)) : absent});
    for (const auto& verdict : {finding.by_policy, finding.by_rate}) {
      if (verdict) row.emplace_back(words_for(*verdict).in_table);
    }
  }
  return table;
}

Table costs_table(const Audit& audit) {
  Table table{{"parameters", "a billion guesses", "on the cheapest card", "on custom hardware"},
              "lrlr"};
  for (const Finding& finding : audit.findings) {
    if (!finding.cost) continue;
    const GuessCost& cost = *finding.cost;
    table.rows.push_back({brief_name(finding.group),
                          bounded(cost.is_published ? Origin::imported : Origin::modelled,
                                  format_dollars(1e9 * cost.dollars()), true),
                          cost.rent.card.id, rough_dollars(1e9 * cost.custom_dollars)});
  }
  return table;
}

std::vector<std::string> cost_notes(const Audit& audit) {
  std::set<std::string> rents;
  bool has_published = false;
  for (const Finding& finding : audit.findings) {
    if (!finding.cost) continue;
    rents.insert(finding.cost->rent.card.id + " is " + rent_in_words(finding.cost->rent));
    has_published = has_published || finding.cost->is_published;
  }
  if (rents.empty()) return {};
  return {fmt::format("A cost is at the card's ceiling{}. {}.",
                      has_published ? ", or with ≤ at hashcat's published rate on it" : "",
                      join({rents.begin(), rents.end()}, "; ")),
          custom_hardware_limits};
}

Table changes_table(const Audit& audit) {
  Table table{{"today", "cheapest change that passes", "login's work"}, "llr"};
  for (const Finding& finding : audit.findings) {
    if (finding.passes()) continue;
    const std::optional<double> ratio = finding.work_ratio();
    const char* otherwise = finding.by_policy == advice::Verdict::too_costly
                                ? "one within the policy's upper limits"
                            : finding.cost ? "none that is as strong as today's"
                                           : "a scheme that is modelled";
    table.rows.push_back({brief_name(finding.group),
                          finding.change ? brief_name(*finding.change) : otherwise,
                          ratio ? format_number(*ratio) + "×" : absent});
  }
  return table;
}

List audit_notes(const Audit& audit) {
  List notes{
      {fmt::format("Rates are guesses a second on one {}. Nothing was measured: a ceiling is "
                   "modelled, and no known attack passes it.",
                   audit.rules.card.name)}};
  for (std::string& note : cost_notes(audit)) notes.items.push_back(std::move(note));
  std::set<std::string> credited;
  for (const Finding& finding : audit.findings) {
    const std::string name = brief_name(finding.group);
    if (!finding.group.flaw.empty() && (finding.group.params || finding.group.is_salted()))
      notes.items.push_back(
          fmt::format("{} fails at any cost where it has {}.", name, finding.group.flaw));
    if (const ParamsPtr& strong = finding.as_strong) {
      const std::string known = strong->system_name();
      notes.items.push_back(
          fmt::format("{} lists no {}. If you must keep it, {} is as strong as its weakest "
                      "setting{}. Judge that by --attacker-below alone.",
                      audit.rules.policy.name, strong->scheme().name, brief_name(*strong),
                      known.empty() ? "" : ": that is " + known));
    }
    if (!finding.published) continue;
    const std::string note = fmt::format(
        "A published rate of {} is {}.",
        finding.group.params ? finding.group.params->scheme().name : finding.group.unmodelled,
        finding.published->credit());
    if (credited.insert(note).second) notes.items.push_back(note);
  }
  if (audit.failed != 0)
    notes.items.emplace_back(
        "A login's work is counted in instructions; `run` or `tune` times it on your server.");
  return notes;
}

Json cost_json(const Audit& audit, const Finding& finding) {
  if (!finding.cost) return nullptr;
  const GuessCost& cost = *finding.cost;
  return {{"card", cost.rent.card.id},
          {"dollars_per_billion_guesses", 1e9 * cost.dollars()},
          {"custom_hardware_dollars_per_billion_guesses", 1e9 * cost.custom_dollars},
          {"source", cost.is_published ? "published" : "modelled"},
          {"hashes_per_second", cost.hashes_per_second},
          {"dollars_per_hour", cost.rent.dollars_per_hour},
          {"price_date", if_set(cost.rent.date)},
          {"cheap_part", audit.is_cheap(finding)}};
}

Json json_of(const Audit& audit, const Finding& finding) {
  Json json{{"type", "check"}, {"scheme", finding.group.unmodelled}, {"params", nullptr}};
  if (finding.group.params) add_params(json, *finding.group.params);
  if (!finding.group.params && finding.cost) json["params"] = Json::object();
  if (finding.group.rounds != 0) json["params"]["tcost"] = finding.group.rounds;
  json["count"] = finding.group.count;
  json["cost"] = cost_json(audit, finding);
  json["against"] = "model:" + audit.rules.card.id;
  json["ceiling_hashes_per_second"] = finding.group.params ? Json(finding.ceiling) : Json();
  json["published"] = nullptr;
  if (finding.published) {
    json["published"] = {{"hashes_per_second", finding.published->hashes_per_second},
                         {"credit", finding.published->credit()}};
  }
  Json& rules = json["rules"] = Json::array();
  if (finding.by_policy)
    rules.push_back(
        {{"policy", audit.rules.policy.name}, {"verdict", words_for(*finding.by_policy).in_json}});
  if (finding.by_rate)
    rules.push_back({{"attacker_below", audit.rules.attacker_below},
                     {"verdict", words_for(*finding.by_rate).in_json}});
  json["passed"] = finding.passes();
  json["flaw"] = finding.group.flaw.empty() ? Json() : Json(finding.group.flaw);
  json["as_strong"] = nullptr;
  if (finding.as_strong) add_params(json["as_strong"], *finding.as_strong);
  json["change"] = nullptr;
  if (finding.change) {
    add_params(json["change"], *finding.change);
    if (const auto ratio = finding.work_ratio()) json["change"]["work_ratio"] = *ratio;
  }
  return json;
}

}  // namespace

Blocks audit_blocks(const Audit& audit) {
  Blocks blocks{findings_table(audit)};
  if (Table costs = costs_table(audit); !costs.rows.empty()) blocks.emplace_back(std::move(costs));
  if (audit.failed != 0) blocks.emplace_back(changes_table(audit));
  blocks.emplace_back(audit_notes(audit));
  if (const std::string breach = breach_in_words(audit, brief_name);
      audit.has_only_accounts && !breach.empty())
    blocks.emplace_back(Paragraph{breach + " " + lists_illustration});
  std::string totals =
      fmt::format("{}: {} passed, {} failed", audit.failed == 0 ? "PASS" : "FAIL",
                  format_number(real(audit.passed)), format_number(real(audit.failed)));
  if (audit.locked != 0)
    totals += "; not judged: " + counted(audit.locked, "account") + " with no hash";
  blocks.emplace_back(Paragraph{totals + "."});
  return blocks;
}

std::string audit_json_lines(const Audit& audit) {
  std::string lines;
  for (const Finding& finding : audit.findings) lines += one_line(json_of(audit, finding)) + "\n";
  return lines +
         one_line(Json{{"type", "totals"},
                       {"passed", audit.passed},
                       {"failed", audit.failed},
                       {"locked", audit.locked},
                       {"unpriced", audit.unpriced},
                       {"dollars_for_a_thousand_guesses_each", 1e3 * audit.dollars_for_all},
                       {"dollars_for_a_million_guesses_each", 1e6 * audit.dollars_for_all}}) +
         "\n";
}

}  // namespace gpubench::report
