#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Commands as plain data, so that only one file needs the option parser.
namespace gpubench {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_usage = 2;

struct Flag {
  std::string name;
  std::string value;  // what --help calls it; empty for a switch
  std::string help;
  bool repeats = false;
  std::string letter{};  // such as "-o"
  std::string group = "Options";
};

// What the user gave, by flag, as text that has not been checked.
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;
  std::vector<std::string> files;

  [[nodiscard]] bool has(const std::string& flag) const { return given.contains(flag); }
  [[nodiscard]] std::vector<std::string> all(const std::string& flag) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& flag, std::uint64_t least,
                                                   std::uint64_t most) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Flag> flags;
  std::string files{};                // what file arguments are; empty if it takes none
  std::vector<std::string> examples;  // the first is also in the program's own --help
  int (*run)(const Arguments&);
};

Command devices_command();
Command hash_command();
Command verify_command();
Command run_command();
Command check_command();
Command report_command();
Command compare_command();
Command tune_command();
Command tradeoff_command();
Command reproduce_command();

// Runs the command that `words` name, or prints help or the version. Returns the exit status.
int dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

}  // namespace gpubench
