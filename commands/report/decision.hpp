#pragma once

#include "commands/advice/answer.hpp"
#include "measure/ceiling/rents.hpp"

namespace gpubench::report {

// The one choice to act on; null if none fits, or if the answer is not whole. Under OWASP's policy,
// a scheme that it lists comes first. Then each is set against the best on rented cards and on
// custom hardware, and the one whose worse ratio is best wins.
const advice::AdvisedSet* decided_choice(const advice::Answer& answer, const Rents& rents);

}  // namespace gpubench::report
