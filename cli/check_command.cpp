#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/grid.hpp"
#include "cli/parameter_flags.hpp"
#include "cli/presets.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "commands/report/audit.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/input/text.hpp"

namespace gpubench {
namespace {

advice::Rules parse_rules(const Arguments& arguments) {
  const std::string against = arguments.text("--against").value_or("model:h100");
  constexpr std::string_view prefix = "model:";
  if (!lower_case(against).starts_with(prefix))
    throw UsageError("--against", against,
                     "must be a modelled card, such as model:rtx4090; `devices` lists them");
  advice::Rules rules{.card = sweep::parse_environment(arguments).catalogue.find(
                          against.substr(prefix.size()), "against")};
  if (const auto text = arguments.text("--attacker-below"))
    rules.attacker_below = parse_rate("--attacker-below", *text);
  if (arguments.has("--policy") || rules.attacker_below == 0)
    rules.policy = parse_policy(arguments.text("--policy"));
  if (rules.policy.minimums.empty() && rules.attacker_below == 0)
    throw UsageError("--policy none leaves no rule to judge by; give --attacker-below too");
  return rules;
}

void add_from_flags(const Arguments& arguments, Inventory& inventory) {
  const Stored like =
      arguments.has("--like") ? read_like(arguments.all("--like").front()) : Stored{};
  // A scheme that is not modelled is an error for the other commands, and a failure here.
  if (like.kind != Stored::Kind::modelled) return inventory.add(like);
  const Sweep sweep = parse_sweep(arguments, Purpose::gate);
  inventory.notes = sweep.notes;
  for (const ParamsPtr& params : sweep.points)
    inventory.add(params, params->scheme().name == like.scheme ? like.remarks.flaw : "");
  for (const std::string& scheme : sweep.left_out)
    inventory.add({.kind = Stored::Kind::cost_unknown,
                   .scheme = scheme + " with flags that it does not take"});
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
  Inventory inventory(Purpose::gate);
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
  if (inventory.groups.empty()) {
    throw UsageError(fmt::format("nothing was judged: the input holds {} and nothing else",
                                 counted(inventory.without_hash, "locked account")));
  }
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
