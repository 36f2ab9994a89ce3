#include "cli/command.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "core/version.hpp"
#include "schemes/stored.hpp"

namespace gpubench {
namespace {

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const auto& example : examples) text += fmt::format("\n  {} {}", program_name, example);
  return text;
}

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      fmt::format("{}.\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n", program_summary, program_name);
  std::vector<std::string> examples;
  for (const auto& command : commands) {
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
    examples.push_back(command.examples.front());
  }
  return fmt::format(
      "{}\n{}\n\nCOMMAND --help lists a command's options; --version names this build.\n"
      "Exit status: 0 done; 1 a wrong hash, a failed device, or an unmet budget or rule; "
      "2 bad usage or input.\n",
      text, examples_text(examples));
}

CLI::Option* declare(CLI::App& parser, const Flag& flag) {
  const std::string names = flag.letter.empty() ? flag.name : flag.letter + "," + flag.name;
  CLI::Option* option = flag.value.empty()
                            ? parser.add_flag(names, flag.help)->disable_flag_override()
                            : parser.add_option(names)->type_name(flag.value);
  return option->description(flag.help)->group(flag.group)->take_all();
}

// CLI11 takes its words last first, and would give `--flag=` the next word as its value.
std::vector<std::string> for_parser(const Command& command, const std::vector<std::string>& words) {
  std::vector<std::string> result;
  for (const auto& word : words) {
    const auto flag = std::ranges::find_if(
        command.flags, [&](const Flag& known) { return word == known.name + "="; });
    if (flag == command.flags.end()) {
      result.push_back(word);
    } else {
      result.insert(result.end(), {flag->name, ""});
    }
  }
  std::ranges::reverse(result);
  return result;
}

int parse_and_run(const Command& command, const std::vector<std::string>& words) {
  CLI::App parser(command.summary, fmt::format("{} {}", program_name, command.name));
  parser.footer(examples_text(command.examples));
  parser.allow_extras();
  std::vector<CLI::Option*> options;
  for (const auto& flag : command.flags) options.push_back(declare(parser, flag));
  Arguments arguments;
  if (!command.files.empty()) parser.add_option("FILE", arguments.files, command.files);

  const auto see_help = fmt::format("see {} --help", parser.get_name());
  try {
    parser.parse(for_parser(command, words));
  } catch (const CLI::CallForHelp&) {
    print(parser.help());
    return exit_done;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; {}", error.what(), see_help));
  }
  for (const auto& extra : parser.remaining()) {
    if (extra == "--") continue;
    if (resembles_stored(extra)) throw UsageError("a stored string needs --like before it");
    throw UsageError(fmt::format("{}: {} has no such option; {}", extra, command.name, see_help));
  }

  for (std::size_t i = 0; i < options.size(); ++i) {
    const Flag& flag = command.flags[i];
    const auto& values = options[i]->results();
    if (values.size() > 1 && !flag.repeats) {
      throw UsageError(flag.name + " is given more than once; give it once");
    }
    if (!values.empty()) arguments.given[flag.name] = values;
  }
  if (arguments.text("--output") == "-") {
    if (std::ranges::find(command.flags, "--output", &Flag::name)->value != "FILE")
      throw UsageError("--output", "-",
                       "standard output cannot be a folder; write ./- for that name");
    // It stands for standard output, where --json sends the records.
    arguments.given.erase("--output");
    arguments.given["--json"] = {""};
  }
  return command.run(arguments);
}

}  // namespace

std::vector<std::string> Arguments::all(const std::string& flag) const {
  return has(flag) ? given.at(flag) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  if (!has(flag)) return {};
  return given.at(flag).front();
}

std::optional<std::uint64_t> Arguments::count(const std::string& flag, std::uint64_t least,
                                              std::uint64_t most) const {
  if (!has(flag)) return {};
  return parse_count(flag, given.at(flag).front(), least, most);
}

int dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
  std::vector<std::string> names;
  for (const auto& command : commands) names.push_back(command.name);
  const auto choices = fmt::format("give one of {}, or --help", join(names));
  if (words.empty()) throw UsageError("no command; " + choices);

  const std::string name = words.front();
  words.erase(words.begin());
  if (name == "--help" || name == "-h") {
    print(overview(commands));
    return exit_done;
  }
  if (name == "--version") {
    print(fmt::format("{} {} ({})\n", program_name, version(), commit()));
    return exit_done;
  }
  for (const auto& command : commands) {
    if (command.name == name) return parse_and_run(command, words);
  }
  throw UsageError(fmt::format("{}: not a command; {}", name, choices));
}

}  // namespace gpubench
