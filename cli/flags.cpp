#include "cli/flags.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/terminal.hpp"
#include "core/version.hpp"
#include "schemes/stored.hpp"

namespace gpubench {
namespace {

using commands::Names;

std::string examples_text(const Names& examples) {
  std::string text = "Examples:";
  for (const auto& example : examples) text += fmt::format("\n  {} {}", program_name, example);
  return text;
}

std::string overview(const std::vector<Command>& all) {
  std::string text =
      fmt::format("{}.\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n", program_summary, program_name);
  Names examples;
  for (const Command& command : all) {
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
    examples.push_back(command.examples.front());
  }
  return fmt::format(
      "{}\n{}\n\nCOMMAND --help lists a command's options; --version names this build.\n"
      "Exit status: 0 done; 1 a wrong hash, a failed device, or an unmet budget or rule; "
      "2 bad usage or input.\n",
      text, examples_text(examples));
}

// CLI11 takes its words last first, and would give `--flag=` the next word as its value.
Names for_parser(const Command& command, const Names& words) {
  Names result;
  for (const std::string& word : words) {
    const auto is_emptied = [&](const Option& option) {
      return word == flag_for(option.key) + "=";
    };
    if (std::ranges::any_of(command.options, is_emptied)) {
      result.insert(result.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      result.push_back(word);
    }
  }
  std::ranges::reverse(result);
  return result;
}

int parse_and_run(commands::Session& session, const Command& command, const Names& words) {
  CLI::App parser(command.summary, fmt::format("{} {}", program_name, command.name));
  parser.footer(examples_text(command.examples));
  parser.allow_extras();
  for (const Option& option : command.options) {
    const std::string names = join(spellings(option), ",");
    (option.takes == Takes::nothing ? parser.add_flag(names)->disable_flag_override()
                                    : parser.add_option(names)->type_name(option.value))
        ->description(option.help)
        ->group(option.group)
        ->take_all();
  }
  Names files;
  if (command.files != nullptr) parser.add_option("FILE", files, command.files_help);

  const auto see_help = fmt::format("see {} --help", parser.get_name());
  try {
    parser.parse(for_parser(command, words));
  } catch (const CLI::CallForHelp&) {
    print(std::string(trimmed(parser.help())) + "\n");
    return exit_done;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; {}", error.what(), see_help));
  }
  for (const auto& extra : parser.remaining()) {
    if (extra == "--") continue;
    if (resembles_stored(extra)) throw UsageError("a stored string needs --like before it");
    throw UsageError(fmt::format("{}: {} has no such option; {}", extra, command.name, see_help));
  }

  commands::Arguments arguments;
  for (const Option& option : command.options) {
    const Names& values = parser.get_option(flag_for(option.key))->results();
    if (option.key != "output" || values != Names{"-"}) {
      if (!values.empty()) arguments[option.key] = values;
    } else if (option.value == "DIR") {
      throw UsageError("--output", "-",
                       "standard output cannot be a folder; write ./- for that name");
    } else if (option.value == "FILE") {
      arguments["json"] = {""};  // which sends the records to standard output
    }
  }
  ProgressLine progress;
  session.listener = terminal_listener(arguments.erase("json") != 0, progress);
  return command.run(arguments, files) ? exit_done : exit_failed;
}

}  // namespace

std::vector<Command> program_commands(commands::Session& session) {
  std::vector<Command> all = commands::all_commands(session);
  for (Command& command : all) {
    command.options.push_back({"json", "", "print the result as JSON Lines", Takes::nothing, {}});
    for (Option& option : command.options) {
      if (option.takes == Takes::repeats) option.help += "; may be repeated";
    }
  }
  return all;
}

Names spellings(const Option& option) {
  return option.key == "output" ? Names{"-o", "--output"} : Names{flag_for(option.key)};
}

int dispatch(commands::Session& session, Names words) {
  const std::vector<Command> all = program_commands(session);
  Names names;
  for (const Command& command : all) names.push_back(command.name);
  const auto choices = fmt::format("give one of {}, or --help", join(names));
  if (words.empty()) throw UsageError("no command; " + choices);

  const std::string name = words.front();
  words.erase(words.begin());
  if (const auto command = std::ranges::find(all, name, &Command::name); command != all.end())
    return parse_and_run(session, *command, words);
  if (name == "--help" || name == "-h") {
    print(overview(all));
  } else if (name == "--version") {
    print(fmt::format("{} {} ({})\n", program_name, version(), commit()));
  } else {
    throw UsageError(fmt::format("{}: not a command; {}", name, choices));
  }
  return exit_done;
}

}  // namespace gpubench
