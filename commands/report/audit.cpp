#include "commands/report/audit.hpp"

#include <fmt/core.h>

#include <set>

#include "commands/report/naming.hpp"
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
  constexpr std::array<VerdictWords, 4> words{{{"pass", "pass"},
                                               {"fail", "FAIL"},
                                               {"unlisted", "FAIL: not listed"},
                                               {"not modelled", "FAIL: not modelled"}}};
  return words.at(static_cast<std::size_t>(verdict));
}

std::string brief_name(const Params& params) {
  std::string text = params.scheme().name;
  for (const Field& field : params.notable_fields())
    text += fmt::format(" {}={}", field.key, field.text());
  return params.scheme().has("mcost")
             ? fmt::format("{} ({})", text, format_size(params.memory_bytes()))
             : text;
}

std::string brief_name(const Inventory::Group& group) {
  return group.params ? brief_name(*group.params) : group.unmodelled;
}

Table findings_table(const Audit& audit) {
  const advice::Rules& rules = audit.rules;
  Table table{{"count", "parameters", "published/s", "ceiling/s"}, "rlrr"};
  if (!rules.policy.minimums.empty()) table.header.push_back(rules.policy.name);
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

Table changes_table(const Audit& audit) {
  Table table{{"today", "cheapest change that passes", "login's work"}, "llr"};
  for (const Finding& finding : audit.findings) {
    if (finding.passes()) continue;
    const std::optional<double> ratio = finding.work_ratio();
    const char* otherwise =
        finding.group.params ? "none that is as strong as today's" : "a scheme that is modelled";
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
  std::set<std::string> credited;
  for (const Finding& finding : audit.findings) {
    const std::string name = brief_name(finding.group);
    if (!finding.group.flaw.empty())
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
    const std::string note =
        fmt::format("A published rate of {} is {}.", finding.group.params->scheme().name,
                    finding.published->credit());
    if (credited.insert(note).second) notes.items.push_back(note);
  }
  if (audit.failed != 0)
    notes.items.emplace_back(
        "A login's work is counted in instructions; `run` or `tune` times it on your server.");
  return notes;
}

Json json_of(const Audit& audit, const Finding& finding) {
  Json json{{"type", "check"}, {"scheme", finding.group.unmodelled}, {"params", nullptr}};
  if (finding.group.params) add_params(json, *finding.group.params);
  json["count"] = finding.group.count;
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
  Blocks blocks{findings_table(audit), audit_notes(audit)};
  if (audit.failed != 0) blocks.emplace(blocks.begin() + 1, changes_table(audit));
  std::string totals =
      fmt::format("{}: {} passed, {} failed", audit.failed == 0 ? "PASS" : "FAIL",
                  format_number(real(audit.passed)), format_number(real(audit.failed)));
  if (audit.locked != 0) totals += "; not judged: " + counted(audit.locked, "locked account");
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
                       {"locked", audit.locked}}) +
         "\n";
}

}  // namespace gpubench::report
