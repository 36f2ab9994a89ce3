#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/advice/answer.hpp"
#include "measure/records/join.hpp"

// The command lines that repeat records, quoted for a shell.
namespace gpubench::report {

std::string shell_word(std::string_view word);
// " --scheme lyra2 --variant v3 ...", with every parameter, so that no default matters.
std::string parameter_words(const Params& params, const std::string& swept_costs);

// Empty for an imported figure.
std::string command_for(const Record& record);

// The question that `tune` answered, but for --current and any parameter that was fixed.
// Of one `tune`, which has an answer for each latency.
std::string command_for(const std::vector<advice::Answer>& answers);

struct HostCommands {
  std::string host{};  // empty for models, which any machine computes
  std::vector<std::string> commands{};
};

// Few commands that together make every joined record again, and no other.
std::vector<HostCommands> commands_for(const Join& join);

}  // namespace gpubench::report
