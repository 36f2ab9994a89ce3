#pragma once

#include "commands/advice/answer.hpp"
#include "formats/document/document.hpp"
#include "measure/ceiling/rents.hpp"

namespace gpubench::report {

// Which scheme costs the attacker more.
struct Verdict {
  std::string outcome{};               // decided, too-close, only, keep, nothing-fits or none
  std::vector<std::string> schemes{};  // the winner, or those too close to call, the best first
  std::string text{};                  // a sentence or two
};
Verdict verdict(const advice::Answer& answer);

// Which limit binds and what would fit, or how the defender failed.
std::string explain_refusal(const advice::AdvisedSet& entry);

// What was measured in one library, or why no call of it is given.
std::string explain_library(const advice::Answer& answer, const advice::AdvisedSet& entry);
// Today's parameters against each choice. Empty if the answer has none.
std::string explain_current(const advice::Answer& answer);

// In memory or in the ceiling. False if the answer has no parameters of today's.
bool is_weaker_than_today(const advice::Answer& answer, const advice::AdvisedSet& entry);
// What it was timed in: "libsodium", or "our own code".
std::string code_of(const advice::AdvisedSet& entry);
// That it was not timed in its stack's own code; or empty.
std::string explain_stand_in(const advice::AdvisedSet& entry);
// "32 MiB of memory and a time cost of 2"
std::string settings_in_words(const Params& params);
// "under OWASP's minimum", naming each published one that is missed; or empty.
std::string shortfall_of(const std::optional<Minimums>& minimums);
// "4 cores", or "0.5 cores".
std::string cores_in_words(const Budget& budget);

// All that `tune` prints.
Blocks answer_blocks(const advice::Answer& answer, const Rents& rents);

}  // namespace gpubench::report
