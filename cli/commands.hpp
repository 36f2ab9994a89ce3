#pragma once

#include "cli/command.hpp"

namespace gpubench {

inline constexpr const char* program_name = "lyra2-gpubench";
inline constexpr const char* program_summary =
    "What a password hash costs one login, and how fast a GPU can guess at it";

// The one list behind the program, its manual page and its shell completions.
inline std::vector<Command> all_commands() {
  return {devices_command(),  hash_command(),     verify_command(),  run_command(),
          check_command(),    report_command(),   compare_command(), tune_command(),
          tradeoff_command(), reproduce_command()};
}

}  // namespace gpubench
