#pragma once

#include "advice/answer.hpp"
#include "document/document.hpp"

namespace gpubench::report {

// Which scheme costs the attacker more, in a sentence or two.
std::string verdict(const advice::Answer& answer);

// Which limit binds and what would fit, or how the defender failed.
std::string explain_refusal(const advice::AdvisedSet& entry);

// All that `tune` prints.
Blocks answer_blocks(const advice::Answer& answer);

// The parameters that a search sets, and any other that is not its default: "--mcost 64 ...".
std::string flags_of(const Params& params);

}  // namespace gpubench::report
