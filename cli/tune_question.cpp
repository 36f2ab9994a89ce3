#include "cli/tune_question.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/parameter_flags.hpp"
#include "cli/presets.hpp"
#include "commands/advice/server.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

Budget parse_budget(const Arguments& arguments) {
  Budget budget;
  if (const auto text = arguments.text("--latency")) {
    budget.latency_seconds = parse_seconds("--latency", *text);
    if (budget.latency_seconds < 1e-6 || budget.latency_seconds > advice::longest_login_seconds) {
      throw UsageError("--latency", *text, "must be from 1us to 1min");
    }
  }
  if (const auto text = arguments.text("--memory"))
    budget.memory_bytes = parse_size("--memory", *text);
  if (const auto text = arguments.text("--total-memory"))
    budget.total_memory_bytes = parse_size("--total-memory", *text);
  if (const auto text = arguments.text("--rate"))
    budget.logins_per_second = parse_rate("--rate", *text);
  if (const auto text = arguments.text("--attacker-below"))
    budget.attacker_below = parse_rate("--attacker-below", *text);
  if (const auto text = arguments.text("--percentile"))
    budget.percentile = parse_percent("--percentile", *text, 50, 99.99);
  if (const auto text = arguments.text("--min-memory")) {
    budget.least_memory_bytes = parse_size("--min-memory", *text);
    for (const auto& [flag, most] : {std::pair("--memory", budget.memory_bytes),
                                     {"--total-memory", budget.total_memory_bytes}}) {
      if (most != 0 && most < budget.least_memory_bytes)
        throw UsageError("--min-memory", *text, fmt::format("must not be more than {}", flag));
    }
  }
  const auto cores = arguments.text("--cores");
  const double share =
      cores ? parse_cores("--cores", *cores, advice::most_cores) : host::core_share();
  budget.cores = static_cast<std::uint64_t>(std::ceil(share));
  if (share < real(budget.cores)) budget.core_quota = share;
  if (budget.latency_seconds == 0 && budget.attacker_below == 0) {
    throw UsageError(
        "--latency or --attacker-below is needed, as in tune --latency 250ms --memory 256MiB");
  }
  return budget;
}

std::vector<advice::SearchSpace> parse_spaces(const Arguments& arguments,
                                              const std::string& usual) {
  std::vector<advice::SearchSpace> spaces;
  if (const auto text = arguments.text("--like")) {
    if (arguments.has("--scheme"))
      throw UsageError("--like names its own scheme; leave out --scheme");
    const Preset preset = parse_like(*text);
    spaces.push_back({&find_scheme(preset.scheme), preset.settings});
  } else {
    for (const std::string& name : split(arguments.text("--scheme").value_or(usual), ',')) {
      const Scheme* scheme = &find_scheme(name);
      if (std::ranges::count(spaces, scheme, &advice::SearchSpace::scheme) == 0)
        spaces.push_back({scheme});
    }
  }
  for (const std::string& key : setting_keys(Offer::whole_hashes)) {
    const auto text = arguments.text(flag_for(key));
    if (!text) continue;
    bool taken = false;
    for (advice::SearchSpace& space : spaces) {
      if (!space.scheme->has(key)) continue;
      space.pinned[space.scheme->setting(key)->key] = *text;
      taken = true;
    }
    if (!taken) throw UsageError(flag_for(key), *text, "none of the schemes has such a parameter");
  }
  return spaces;
}

// A library is asked about those of the usual schemes that it has, or failing that about all it
// has.
std::string usual_schemes(const DeviceInfo& defender) {
  const std::vector<std::string> usual{"lyra2", "argon2id"};
  std::vector<std::string> all;
  std::vector<std::string> among_usual;
  for (const Scheme& scheme : schemes()) {
    if (defender.api == "lib" && scheme.use_on(defender.id) == nullptr) continue;
    all.push_back(scheme.name);
    if (std::ranges::count(usual, scheme.name) != 0) among_usual.push_back(scheme.name);
  }
  return join(among_usual.empty() ? all : among_usual, ",");
}

advice::SearchSpace parse_current(const std::string& text, std::vector<std::string>& notes) {
  // Any other text may be a hash, which no message repeats.
  const bool is_preset = std::ranges::count(preset_names(), lower_case(text)) != 0;
  std::vector<Preset> presets;
  try {
    presets =
        is_preset ? find_presets("--current", text) : std::vector{parse_like(text, "--current")};
  } catch (const UsageError& error) {
    if (text.find('$') != std::string::npos) throw;
    throw UsageError(fmt::format("{}; or name a preset: {}", error.what(), join(preset_names())));
  }
  const ParamsPtr params = find_scheme(presets.front().scheme).parse(presets.front().settings);
  if (presets.size() > 1) {
    notes.push_back(fmt::format("--current {} has {} settings, and the first is taken: {} {}", text,
                                presets.size(), params->scheme().name, advice::flags_of(*params)));
  }
  advice::SearchSpace current{&params->scheme()};
  for (const Field& field : params->fields()) current.pinned[field.key] = field.text();
  return current;
}

bool is_told(const DeviceInfo& defender, const std::string& key) {
  if (defender.api == "phs") return key == "tcost";
  return defender.api != "cmd" || defender.id.find("{" + key + "}") != std::string::npos;
}

// Someone else's code would give wrong hashes for any other value of what it is not told.
void pin_untold(const DeviceInfo& defender, advice::SearchSpace& space,
                std::vector<std::string>& notes) {
  Settings settings = space.pinned;
  if (space.scheme->has("mcost") && !settings.contains("mcost")) settings["memory"] = "1GiB";
  for (const Field& field : space.scheme->parse(settings)->fields()) {
    const bool is_searched = field.key == "tcost" || field.key == "threads" ||
                             !space.scheme->setting(field.key)->searched.empty();
    if (!is_searched || is_told(defender, field.key)) continue;
    if (!space.pinned.try_emplace(field.key, field.text()).second) continue;
    notes.push_back(fmt::format(
        "the defender is not told {}'s {}, so that stays {}; give {} if it was built with another",
        space.scheme->name, field.key, field.text(), flag_for(field.key)));
  }
}

}  // namespace

std::vector<Flag> question_flags() {
  std::vector<Flag> flags{
      {"--latency", "TIME", "the longest that a login may take, with any wait in the queue"},
      {"--percentile", "P", "of logins that must meet --latency, 50 to 99.99 (default 99)"},
      {"--memory", "SIZE", "the most that one login may take"},
      {"--min-memory", "SIZE", "the least that one login must take"},
      {"--total-memory", "SIZE", "the most that all logins at once may take"},
      {"--rate", "RATE", "logins that arrive at random, such as 40/s (default: no queue)"},
      {"--cores", "N",
       "of the server, or a share such as 0.5 or 500m (default: what there is here)"},
      {"--attacker-below", "RATE", "find the cheapest parameters whose ceiling is under this"},
      {"--policy", "NAME",
       "a preset whose settings are the least to advise, or none (default owasp)"},
      {"--current", "STRING", "a stored hash or a preset: today's parameters, to compare with"}};
  for (Flag& flag : flags) flag.group = "Budget";
  for (Flag flag : parameter_flags(Offer::whole_hashes)) {
    if (flag.name == "--memory" || flag.name == "--preset" || flag.name == "--from") continue;
    if (flag.name == "--scheme") {
      flag.help = flag.help.substr(0, flag.help.find('(')) + "(default lyra2,argon2id)";
    }
    flag.group = "Parameters (mcost, tcost, threads and sponge are searched unless given)";
    flags.push_back(flag);
  }
  return flags;
}

advice::Question parse_question(const Arguments& arguments, const DeviceInfo& defender,
                                std::vector<std::string>& notes) {
  const bool has_one_scheme = is_foreign(defender) && !is_told(defender, "scheme");
  advice::Question question{
      .budget = parse_budget(arguments),
      .spaces = parse_spaces(arguments, has_one_scheme ? "lyra2" : usual_schemes(defender))};
  if (const auto text = arguments.text("--current")) {
    question.current = parse_current(*text, notes);
    const std::string flaw = read_stored(*text).value_or(Stored{}).remarks.flaw;
    question.current_is_flawed = !flaw.empty();
    if (!flaw.empty())
      notes.push_back("today's hashes must be replaced at any cost, since they have " + flaw);
  }
  if (has_one_scheme && !arguments.has("--scheme") && !arguments.has("--like")) {
    notes.emplace_back("the defender is taken to compute lyra2; give --scheme if it does not");
  }
  if (const auto text = arguments.text("--max-time"))
    question.max_seconds = parse_seconds("--max-time", *text);
  question.policy = parse_policy(arguments.text("--policy"));
  question.budget.policy = question.policy.name;
  question.owasp = preset_params("--preset", "owasp");
  if (is_foreign(defender)) {
    for (advice::SearchSpace& space : question.spaces) pin_untold(defender, space, notes);
  }
  advice::check(question);
  return question;
}

}  // namespace gpubench
