#pragma once

#include "commands/advice/choices.hpp"
#include "measure/records/record.hpp"

namespace gpubench::advice {

// If today's parameters fit the budget and hold the floor, withdraws each scheme's advice that is
// not clearly better, and recommends them in its place. `records` are the defenders' so far.
void keep_today_if_as_good(std::vector<Record>& records, const Floor& floor, Attacker& attacker);

}  // namespace gpubench::advice
