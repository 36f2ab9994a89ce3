#include <fmt/core.h>

#include <filesystem>

#include "commands/options.hpp"
#include "commands/policy_file.hpp"
#include "commands/presets.hpp"
#include "commands/report/audit.hpp"
#include "formats/input/text.hpp"

namespace gpubench::commands {
namespace {

advice::Rules rules_of(Session& session, const CheckRequest& request) {
  const std::string against = lower_case(request.against);
  if (!against.starts_with(model_prefix))
    throw UsageError(keyed("against"), request.against,
                     "must be a modelled card, such as model:rtx4090; `devices` lists them");
  advice::Rules rules{.card = *session.open_attacker(against).card,
                      .attacker_below = request.attacker_below,
                      .rents = session.rents(request.prices)};
  if (!request.policy.empty() || rules.attacker_below == 0)
    rules.policy = find_policy(request.policy, rules.rents);
  if (rules.policy.is_none() && rules.attacker_below == 0)
    throw UsageError(fmt::format("{} none leaves no rule to judge by; give {} too", keyed("policy"),
                                 keyed("attacker_below")));
  return rules;
}

void add_grid(const Grid& grid, Inventory& inventory) {
  const Stored like = grid.like.empty() ? Stored{} : read_like(grid.like);
  // A scheme that is not modelled is an error for the other commands, and a failure here.
  if (like.kind != Stored::Kind::modelled) return inventory.add(like);
  const Sweep sweep = sweep_of(grid, Purpose::gate);
  inventory.notes = sweep.notes;
  for (const ParamsPtr& params : sweep.points)
    inventory.add(params, params->scheme().name == like.scheme ? like.remarks.flaw : "");
  for (const std::string& scheme : sweep.left_out)
    inventory.add({.kind = Stored::Kind::cost_unknown,
                   .scheme = scheme + " with flags that it does not take"});
}

Inventory take_inventory(const Session& session, const CheckRequest& request) {
  Inventory inventory(Purpose::gate);
  if (const std::string key = request.parameters.any_key(); !key.empty()) {
    if (!request.files.empty())
      throw UsageError(keyed(key) +
                       " and a file each give the parameters; leave out one of the two");
    add_grid(request.parameters, inventory);
    inventory.has_only_accounts = false;
    return inventory;
  }
  if (request.files.empty() && !session.listener.has_piped_input)
    throw UsageError(fmt::format("give a file of stored strings, {}, {} or parameters",
                                 keyed("like"), keyed("preset")));
  for (const std::string& path : request.files.empty() ? Names{"-"} : request.files) {
    std::error_code absent;
    // The error for a missing file would repeat it.
    if (!std::filesystem::exists(path, absent) && resembles_stored(path))
      throw UsageError(fmt::format("a stored string needs {} before it", keyed("like")));
    TextReader reader(path == "-" ? "/dev/stdin" : path);
    inventory.read(reader, request.fields);
  }
  return inventory;
}

}  // namespace

CheckResult check(Session& session, const CheckRequest& request) {
  const advice::Rules rules = rules_of(session, request);
  const Inventory inventory = take_inventory(session, request);
  session.note(inventory.notes);
  if (inventory.groups.empty()) {
    throw UsageError(
        fmt::format("nothing was judged: the input holds {} with no hash, and nothing else",
                    counted(inventory.without_hash, "account")));
  }
  advice::Audit audit = advice::audit(inventory, rules);
  if (session.listener.data) session.listener.data(report::audit_json_lines(audit));
  if (session.listener.page) session.show(report::audit_blocks(audit));
  return {{audit.failed == 0}, std::move(audit)};
}

Command check_command(Session& session) {
  Command command{"check",
                  "Judge and price stored hashes or parameters, with nothing hashed or timed",
                  {"check --like 'pbkdf2_sha256$260000$...' --policy owasp",
                   "check dump.sql --field users.password --policy house.yaml --json",
                   "check hashes.txt --attacker-below 10000/s --against model:rtx5090 --json",
                   "check --scheme bcrypt --cost 10..14 --attacker-below 10000/s",
                   "check --preset django,spring,debian"},
                  "an export in CSV, SQL, JSON or LDIF; stored strings; a vault's or a volume's "
                  "header; a plan; or "
                  "records (default: standard input)"};
  CheckRequest& request = command.calls(check, session);
  command.files = &request.files;
  command.add("field", "NAME",
              "the column or key of an export that holds passwords, if it is in doubt",
              request.fields);
  command.add("policy", "NAME",
              "a preset or a file that gives the minimums (default owasp, if no rule is given)",
              request.policy);
  command.add("attacker_below", "RATE", "the ceiling must be under this, such as 10000/s",
              request.attacker_below, parse_rate);
  command.add("against", "ID", "the attacker's card (default model:h100)", request.against);
  command.add_prices(request.prices);
  command.add_cards(session);
  command.add_parameters(request.parameters, Command::Offer::sweep);
  return command;
}

}  // namespace gpubench::commands
