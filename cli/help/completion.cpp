#include <fmt/core.h>

#include <algorithm>

#include "cli/help/help.hpp"
#include "commands/presets.hpp"
#include "cpu/instruction_sets.hpp"
#include "schemes/list.hpp"

namespace gpubench::help {
namespace {

// The values to offer for a flag, parted by blanks.
std::string choices(const Option& flag) {
  std::vector<std::string> names;
  if (flag.key == "preset") names = commands::preset_names();
  if (flag.key == "scheme") {
    for (const Scheme& scheme : schemes()) names.push_back(scheme.name);
  }
  if (flag.key == "device") {
    names = {"cpu", "cuda:0", "opencl:0"};
    for (const auto& set : cpu::instruction_sets()) names.push_back("cpu:" + set.name);
    for (const Card& card : built_in_cards().cards()) names.push_back("model:" + card.id);
  }
  return join(names, " ");
}

bool takes_a_path(const Option& flag) {
  return flag.key == "output" || flag.value == "FILE" || flag.value == "DIR";
}

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

// In single quotes, for bash and zsh.
std::string shell_quoted(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? "'\\''" : std::string{c};
  return result + "'";
}

std::string bash_cases(const Command& command) {
  std::string flags = "--help";
  std::string cases;
  for (const Option& flag : command.options) {
    flags += " " + flag_for(flag.key);
    if (flag.value.empty()) continue;
    cases += fmt::format("        {}) {} ;;\n", join(spellings(flag), " | "),
                         takes_a_path(flag) ? "paths=1" : "words=" + shell_quoted(choices(flag)));
  }
  return fmt::format(
      "    {})\n      case $previous in\n{}        *) {} ;;\n      esac\n      ;;\n", command.name,
      cases,
      fmt::format("{}words={}",
                  command.files_help.empty() ? "" : "[[ $current != -* ]] && paths=1 || ",
                  shell_quoted(flags)));
}

std::string zsh_specs(const Option& flag) {
  std::string action;
  if (!flag.value.empty()) {
    action = fmt::format(":{}:{}", escaped(flag.value, ":"),
                         takes_a_path(flag)      ? "_files"
                         : choices(flag).empty() ? " "
                                                 : "(" + escaped(choices(flag), ":") + ")");
  }
  std::string specs;
  for (const std::string& name : spellings(flag)) {
    const char* joiner = flag.value.empty() ? "" : name == "-o" ? "+" : "=";
    specs += " \\\n    " +
             shell_quoted(fmt::format("{}{}{}[{}]{}", flag.takes == Takes::repeats ? "*" : "", name,
                                      joiner, escaped(on_one_line(flag.help), "\\[]:"), action));
  }
  return specs;
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names = "--help --version";
  std::string cases;
  for (const Command& command : commands) {
    names += " " + command.name;
    cases += bash_cases(command);
  }
  return fmt::format(R"bash(# shellcheck shell=bash
_lyra2_gpubench() {{
  # COMP_WORDS would part cpu:avx2 at the colon.
  local typed words='' paths='' line=${{COMP_LINE:0:COMP_POINT}}
  read -ra typed <<<"${{line//=/ }}"
  [[ $line == *[[:space:]=] ]] && typed+=('')
  local current=${{typed[-1]}} previous=${{typed[-2]}} command=${{typed[1]}}
  ((${{#typed[@]}} > 2)) || command=''
  case $command in
    '') words={} ;;
{}  esac
  if [[ $paths ]]; then
    compopt -o default
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  # Bash replaces only the part of the word that it passed as $2.
  COMPREPLY=("${{COMPREPLY[@]#"${{current%"$2"}}"}}")
}}
complete -F _lyra2_gpubench lyra2-gpubench
)bash",
                     shell_quoted(names), cases);
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += "\n    " + shell_quoted(command.name + ":" + command.summary);
    cases += fmt::format("  {}) _arguments '--help[list the options]'", command.name);
    for (const Option& flag : command.options) cases += zsh_specs(flag);
    cases += command.files_help.empty() ? " ;;\n" : " \\\n    '*:file:_files' ;;\n";
  }
  return fmt::format(R"zsh(#compdef lyra2-gpubench
if ((CURRENT == 2)); then
  local -a subcommands=({}
    '--help:list the commands' '--version:name this build')
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)zsh",
                     names, cases);
}

std::string fish_completion(const std::vector<Command>& commands) {
  const auto text_of = [](const std::string& text) {
    return "'" + escaped(on_one_line(text), "\\'") + "'";
  };
  const std::string start = "complete -c lyra2-gpubench";
  std::string text = fmt::format(
      "{0} -f\n{0} -l help -d 'list the options'\n"
      "{0} -n __fish_use_subcommand -l version -d 'name this build'\n",
      start);
  for (const Command& command : commands) {
    text += fmt::format("{} -n __fish_use_subcommand -a {} -d {}\n", start, command.name,
                        text_of(command.summary));
    const auto within = fmt::format("{} -n '__fish_seen_subcommand_from {}'", start, command.name);
    if (!command.files_help.empty()) text += within + " -F\n";
    for (const Option& flag : command.options) {
      text +=
          fmt::format("{} -l {} -d {}", within, flag_for(flag.key).substr(2), text_of(flag.help));
      if (flag.key == "output") text += " -s o";
      if (!flag.value.empty())
        text += takes_a_path(flag) ? " -r -F" : " -x -a " + text_of(choices(flag));
      text += '\n';
    }
  }
  return text;
}

}  // namespace gpubench::help
