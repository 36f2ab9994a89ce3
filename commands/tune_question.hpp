#pragma once

#include "commands/advice/adviser.hpp"
#include "commands/commands.hpp"
#include "commands/stacks.hpp"

namespace gpubench::commands {

// Checks all that `tune` is asked. `notes` is told what the defender rules out of the search.
advice::Question question_of(const TuneRequest& request, const DeviceInfo& defender,
                             const std::optional<Stack>& stack, const Rents& rents, Names& notes);

}  // namespace gpubench::commands
