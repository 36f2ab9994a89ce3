#include "commands/study/json.hpp"

#include "measure/records/files/json.hpp"

namespace gpubench::study {

std::string claims_json(const Study& study, const Findings& findings) {
  std::string lines;
  for (const Claim& claim : findings.claims) {
    const bool is_tested = claim.verdict != Verdict::untested;
    lines += one_line({{"type", "claim"},
                       {"study", study.name},
                       {"claim", claim.text},
                       {"published", claim.published},
                       {"ours", claim.ours.empty() ? Json() : Json(claim.ours)},
                       {"verdict", is_tested ? name_of(claim.verdict) : "untested"},
                       {"why", claim.why}}) +
             "\n";
  }
  return lines;
}

std::string to_json(const KnownAnswer& answer) {
  Json described;
  add_params(described, *answer.params);
  Json json{{"scheme", answer.params->scheme().name}};
  json.update(described["params"]);
  json["password_hex"] = to_hex(answer.input.password);
  json["salt_hex"] = to_hex(answer.input.salt);
  json["hash_hex"] = to_hex(answer.hash);
  return one_line(json);
}

std::string to_json(const Study& study, double quick_seconds, double full_seconds) {
  return one_line({{"type", "study"},
                   {"study", study.name},
                   {"title", study.title},
                   {"source", study.source},
                   {"quick_seconds", quick_seconds},
                   {"full_seconds", full_seconds}});
}

}  // namespace gpubench::study
