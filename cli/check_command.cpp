#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/grid.hpp"
#include "cli/parameter_flags.hpp"
#include "cli/presets.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "input/text.hpp"
#include "report/audit.hpp"

namespace gpubench {
namespace {

advice::Rules parse_rules(const Arguments& arguments) {
  const std::string against = arguments.text("--against").value_or("model:h100");
  constexpr std::string_view prefix = "model:";
  if (!lower_case(against).starts_with(prefix))
    throw UsageError("--against", against,
                     "must be a modelled card, such as model:rtx4090; `devices` lists them");
  advice::Rules rules{
      .card = sweep::parse_environment(arguments).catalogue.find(against.substr(prefix.size()))};
  if (const auto text = arguments.text("--attacker-below"))
    rules.attacker_below = parse_rate("--attacker-below", *text);
  if (arguments.has("--policy") || rules.attacker_below == 0) {
    rules.policy = lower_case(trimmed(arguments.text("--policy").value_or("owasp")));
    rules.minimums = preset_params("--policy", rules.policy);
  }
  return rules;
}

void add_from_flags(const Arguments& arguments, Inventory& inventory) {
  // A scheme that is not modelled is an error for the other commands, and a failure here.
  if (const auto text = arguments.text("--like")) {
    if (const Stored stored = read_like(*text); stored.kind != Stored::Kind::modelled)
      return inventory.add(stored);
  }
  const Sweep sweep = parse_sweep(arguments);
  inventory.notes = sweep.notes;
  for (const ParamsPtr& params : sweep.points) inventory.add(params);
}

void add_from_file(const std::string& path, Inventory& inventory) {
  std::error_code absent;
  // The error for a missing file would repeat it.
  if (!std::filesystem::exists(path, absent) && resembles_stored(path))
    throw UsageError("a stored string needs --like before it");
  TextReader reader(path == "-" ? "/dev/stdin" : path);
  inventory.read(reader);
}

Inventory take_inventory(const Arguments& arguments) {
  Inventory inventory;
  const std::vector<Flag> flags = parameter_flags(Offer::whole_hashes);
  const auto given =
      std::ranges::find_if(flags, [&](const Flag& flag) { return arguments.has(flag.name); });
  if (given != flags.end()) {
    if (!arguments.files.empty())
      throw UsageError(given->name +
                       " and a file each give the parameters; leave out one of the two");
    add_from_flags(arguments, inventory);
    return inventory;
  }
  if (arguments.files.empty() && isatty(STDIN_FILENO) != 0)
    throw UsageError("give a file, --like, --preset or parameters, or pipe stored strings in");
  for (const std::string& path :
       arguments.files.empty() ? std::vector<std::string>{"-"} : arguments.files)
    add_from_file(path, inventory);
  return inventory;
}

int run_check(const Arguments& arguments) {
  const advice::Rules rules = parse_rules(arguments);
  const Inventory inventory = take_inventory(arguments);
  for (const std::string& note : inventory.notes) say("note", note);
  const advice::Audit audit = advice::audit(inventory, rules);
  if (arguments.has("--json")) {
    print(report::audit_json_lines(audit));
  } else {
    show(report::audit_blocks(audit));
  }
  return audit.failed == 0 ? exit_done : exit_failed;
}

}  // namespace

Command check_command() {
  std::vector<Flag> flags{
      {"--policy", "NAME",
       "a preset whose settings are the minimums (default owasp, if no rule is given)"},
      {"--attacker-below", "RATE", "the ceiling must be under this, such as 10000/s"},
      {"--against", "ID", "the attacker's card (default model:h100)"},
      {"--cards", "FILE", "add the cards of a JSON file to the catalogue", true},
      {"--json", "", "print JSON Lines, in place of the tables"}};
  std::ranges::copy(parameter_flags(Offer::whole_hashes), std::back_inserter(flags));
  return {.name = "check",
          .summary = "Judge stored hashes or parameters by rules, with nothing hashed or timed",
          .flags = flags,
          .files =
              "stored strings, alone or as NAME:STRING; a plan; records; or a luksDump (default: "
              "standard input)",
          .examples = {"check --like 'pbkdf2_sha256$260000$...' --policy owasp",
                       "check hashes.txt --attacker-below 10000/s --against model:rtx5090 --json",
                       "check --scheme bcrypt --cost 10..14 --attacker-below 10000/s",
                       "check --preset django,spring,debian"},
          .run = run_check};
}

}  // namespace gpubench
