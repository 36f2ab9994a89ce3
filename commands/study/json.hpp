#pragma once

#include "commands/study/study.hpp"

namespace gpubench::study {

// One line of JSON for each claim.
std::string claims_json(const Study& study, const Findings& findings);
// A line that `verify` reads.
std::string to_json(const KnownAnswer& answer);
std::string to_json(const Study& study, double quick_seconds, double full_seconds);

}  // namespace gpubench::study
