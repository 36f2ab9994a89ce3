#include "commands/report/study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/report/report.hpp"

namespace gpubench::report {
namespace {

Tone tone_of(study::Verdict verdict) {
  if (verdict == study::Verdict::holds) return Tone::good;
  return verdict == study::Verdict::does_not_hold ? Tone::bad : Tone::neutral;
}

bool is_blank(const Block& block) {
  if (const auto* table = std::get_if<Table>(&block)) return table->rows.empty();
  const auto* figure = std::get_if<Figure>(&block);
  return figure != nullptr && figure->series.empty() && figure->bars.empty() && !figure->heat_map;
}

Document study_opening(const study::Study& study, const study::Findings& findings) {
  const auto count = [&](study::Verdict verdict) {
    return std::ranges::count(findings.claims, verdict, &study::Claim::verdict);
  };
  Document document{.title = study.title, .subtitle = study.source};
  document.add(
      Paragraph{fmt::format("Of {} claims: {} held, {} did not, and {} could not be tested here.",
                            findings.claims.size(), count(study::Verdict::holds),
                            count(study::Verdict::does_not_hold), count(study::Verdict::untested)),
                Voice::lead});
  return document;
}

}  // namespace

Document summary_of(const study::Study& study, const study::Findings& findings) {
  Document document = study_opening(study, findings);
  List list;
  for (const study::Claim& claim : findings.claims) {
    list.items.push_back(fmt::format(
        "{}: {}. Published: {}.{} Why: {}.", name_of(claim.verdict), claim.text, claim.published,
        claim.ours.empty() ? "" : " Ours: " + claim.ours + ".", claim.why));
  }
  document.add(list);
  return document;
}

Document page_of(const study::Study& study, const study::Findings& findings,
                 const study::Evidence& evidence, const Results& results) {
  Document document = study_opening(study, findings);
  Table claims{.header = {"claim", "published", "ours", "verdict", "why"}, .alignment = "wwwww"};
  for (const study::Claim& claim : findings.claims) {
    claims.rows.push_back({claim.text,
                           claim.published,
                           claim.ours.empty() ? "-" : claim.ours,
                           {std::string(name_of(claim.verdict)), tone_of(claim.verdict)},
                           claim.why});
  }
  document.add(claims);
  if (evidence.left_out() != 0) {
    document.warnings.push_back(
        fmt::format("{} records are imported, or from another processor than the last defender's, "
                    "and bear on no verdict",
                    evidence.left_out()));
    document.add(Paragraph{document.warnings.back(), Voice::warning});
  }
  if (results.records.empty()) return document;

  const Document all = make_report(results, {.figures = false, .commands = false});
  for (const std::string& warning : all.warnings) {
    document.warnings.push_back(warning);
    document.add(Paragraph{warning, Voice::warning});
  }
  document.add(Heading{"Figures"});
  std::ranges::remove_copy_if(findings.exhibits, std::back_inserter(document.blocks), is_blank);
  document.add(Heading{"Method"});
  for (const std::string& paragraph : study.method) document.add(Paragraph{paragraph});
  document.add(
      Paragraph{fmt::format("The {} records are in records.jsonl. This gives each one's "
                            "figures, and the command that repeats it:",
                            results.records.size())});
  document.add(Code{{"lyra2-gpubench report records.jsonl -o report.html"}});
  document.append(hardware_section(join_records(results.records)));
  return document;
}

}  // namespace gpubench::report
