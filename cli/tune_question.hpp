#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "commands/advice/adviser.hpp"

namespace gpubench {

// The budget's flags, then the parameters'.
std::vector<Flag> question_flags();

// Checks all that `tune` is asked. `notes` is told what the defender rules out of the search.
advice::Question parse_question(const Arguments& arguments, const DeviceInfo& defender,
                                std::vector<std::string>& notes);

}  // namespace gpubench
