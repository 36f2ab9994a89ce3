#pragma once

#include "commands/options.hpp"

// The commands' options as flags.
namespace gpubench {

using commands::Command;
using commands::Option;
using commands::Takes;

inline constexpr const char* program_name = "lyra2-gpubench";
inline constexpr const char* program_summary =
    "What a password hash costs one login, and how fast a GPU can guess at it";

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_usage = 2;

// The one list behind the program, its manual page and its shell completions.
std::vector<Command> program_commands(commands::Session& session);
// The long one last.
std::vector<std::string> spellings(const Option& option);

// Runs the command that `words` name, or prints help or the version. Returns the exit status.
int dispatch(commands::Session& session, std::vector<std::string> words);

}  // namespace gpubench
