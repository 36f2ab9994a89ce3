#include "commands/tune_question.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "commands/policy_file.hpp"
#include "commands/presets.hpp"
#include "commands/report/stored.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

Budget budget_of(const TuneRequest& request) {
  Budget budget = request.budget;
  if (!request.latencies.empty()) budget.latency_seconds = request.latencies.back();
  for (const auto& [key, most] :
       {std::pair("memory", budget.memory_bytes), {"total_memory", budget.total_memory_bytes}}) {
    if (most != 0 && most < budget.least_memory_bytes)
      throw UsageError(fmt::format("{} must not be more than {}", keyed("min_memory"), keyed(key)));
  }
  const double share = request.cores > 0 ? request.cores : host::core_share();
  budget.cores = static_cast<std::uint64_t>(std::ceil(share));
  if (share < real(budget.cores)) budget.core_quota = share;
  if (budget.latency_seconds == 0 && budget.attacker_below == 0)
    throw UsageError(fmt::format("{0} or {1} is needed, as in {0} 250ms", keyed("latency"),
                                 keyed("attacker_below")));
  return budget;
}

std::vector<advice::SearchSpace> spaces_of(const Grid& grid, const Names& usual) {
  std::vector<advice::SearchSpace> spaces;
  if (!grid.like.empty()) {
    if (!grid.schemes.empty())
      throw UsageError(keyed("like") + " names its own scheme; leave out " + keyed("scheme"));
    const Preset preset = parse_like(grid.like);
    spaces.push_back({&find_scheme(preset.scheme), preset.settings});
  } else {
    for (const std::string& name : grid.schemes.empty() ? usual : grid.schemes) {
      const Scheme* scheme = &find_scheme(name);
      if (std::ranges::count(spaces, scheme, &advice::SearchSpace::scheme) == 0)
        spaces.push_back({scheme});
    }
  }
  for (const auto& [key, values] : grid.axes) {
    bool taken = false;
    for (advice::SearchSpace& space : spaces) {
      if (!space.scheme->has(key)) continue;
      space.pinned[space.scheme->setting(key)->key] = values.front();
      taken = true;
    }
    if (!taken)
      throw UsageError(keyed(key), values.front(), "none of the schemes has such a parameter");
  }
  return spaces;
}

// A library is asked about those of the usual schemes that it has, or failing that about all it
// has.
Names usual_schemes(const DeviceInfo& defender) {
  const Names usual{"lyra2", "argon2id"};
  Names all;
  Names among_usual;
  for (const Scheme& scheme : schemes()) {
    if (defender.api == "lib" && scheme.use_on(defender.id) == nullptr) continue;
    all.push_back(scheme.name);
    if (std::ranges::count(usual, scheme.name) != 0) among_usual.push_back(scheme.name);
  }
  return among_usual.empty() ? all : among_usual;
}

// The commonest set in a file; none if its scheme is not modelled.
StoredSet current_in(const std::string& path, Names& notes) {
  Inventory inventory(Purpose::gate);
  TextReader reader(path);
  inventory.read(reader);
  if (inventory.groups.empty()) reader.fail(0, "holds no hash");
  const StoredSet set = std::ranges::max(inventory.groups, {}, [](const StoredSet& one) {
    return std::pair(one.count, one.params != nullptr);
  });
  notes.push_back(fmt::format(
      "{}: the commonest setting is {}, which is {}", reader.where(), report::brief_name(set),
      set.params ? "taken as today's" : "not modelled and cannot be timed"));
  return set;
}

StoredSet parse_current(const std::string& text, Names& notes) {
  // Any other text may be a hash, which no message repeats.
  const bool is_preset = std::ranges::count(preset_names(), lower_case(text)) != 0;
  if (std::error_code absent; !is_preset && std::filesystem::exists(text, absent))
    return current_in(text, notes);
  std::vector<Preset> presets;
  try {
    presets = is_preset ? find_presets("current", text) : std::vector{parse_like(text, "current")};
  } catch (const UsageError& error) {
    if (text.find('$') != std::string::npos) throw;
    throw UsageError(fmt::format("{}; or name a file, or a preset: {}", error.message(keyed),
                                 join(preset_names())));
  }
  const ParamsPtr params = find_scheme(presets.front().scheme).parse(presets.front().settings);
  if (presets.size() > 1) {
    notes.push_back(fmt::format("{} {} has {} settings, and the first is taken: {} {}",
                                keyed("current"), text, presets.size(), params->scheme().name,
                                advice::flags_of(*params)));
  }
  return {.params = params, .flaw = read_stored(text).value_or(Stored{}).remarks.flaw};
}

void add_current(const StoredSet& today, advice::Question& question, Names& notes) {
  if (!today.params) return;
  advice::SearchSpace& current =
      question.current.emplace(advice::SearchSpace{&today.params->scheme()});
  for (const Field& field : today.params->fields()) current.pinned[field.key] = field.text();
  question.current_is_flawed = !today.flaw.empty();
  if (question.current_is_flawed)
    notes.push_back("today's hashes must be replaced at any cost, since they have " + today.flaw);
}

// Those that the stack has and a house policy allows, or else the usual.
Names schemes_to_search(const DeviceInfo& defender, const std::optional<Stack>& stack,
                        const advice::Policy& policy) {
  Names names = stack ? stack->schemes() : usual_schemes(defender);
  if (!stack && !policy.most.empty()) {
    names.clear();
    for (const ParamsPtr& least : policy.minimums) names.push_back(least->scheme().name);
  }
  std::erase_if(names, [&](const std::string& name) { return !policy.allows(find_scheme(name)); });
  return names;
}

void confine(advice::SearchSpace& space, const std::optional<Stack>& stack,
             const advice::Policy& policy) {
  if (!policy.allows(*space.scheme))
    throw UsageError(keyed("policy"), policy.name, "it does not allow " + space.scheme->name);
  if (!policy.most.empty()) space.most = policy.most.at(space.scheme->name);
  if (stack) stack->confine(space);
}

bool is_told(const DeviceInfo& defender, const std::string& key) {
  if (defender.api == "phs") return key == "tcost";
  return defender.api != "cmd" || defender.id.find("{" + key + "}") != std::string::npos;
}

// Someone else's code would give wrong hashes for any other value of what it is not told.
void pin_untold(const DeviceInfo& defender, advice::SearchSpace& space, Names& notes) {
  Settings settings = space.pinned;
  if (space.scheme->has("mcost") && !settings.contains("mcost")) settings["memory"] = "1GiB";
  for (const Field& field : space.scheme->parse(settings)->fields()) {
    const bool is_searched = field.key == "tcost" || field.key == "threads" ||
                             !space.scheme->setting(field.key)->searched.empty();
    if (!is_searched || is_told(defender, field.key)) continue;
    if (!space.pinned.try_emplace(field.key, field.text()).second) continue;
    notes.push_back(fmt::format(
        "the defender is not told {}'s {}, so that stays {}; give {} if it was built with another",
        space.scheme->name, field.key, field.text(), keyed(field.key)));
  }
}

}  // namespace

advice::Question question_of(const TuneRequest& request, const DeviceInfo& defender,
                             const std::optional<Stack>& stack, const Rents& rents, Names& notes) {
  const Grid& grid = request.parameters;
  const bool has_one_scheme = is_foreign(defender) && !is_told(defender, "scheme");
  advice::Question question{.budget = budget_of(request),
                            .policy = find_policy(request.budget.policy, rents),
                            .owasp = preset_params("preset", "owasp"),
                            .max_seconds = request.max_seconds};
  question.budget.policy = question.policy.name;
  question.spaces = spaces_of(
      grid, has_one_scheme ? Names{"lyra2"} : schemes_to_search(defender, stack, question.policy));
  if (question.spaces.empty())
    throw UsageError(keyed("policy"), question.policy.name,
                     "it allows no scheme that can be searched");
  for (advice::SearchSpace& space : question.spaces) confine(space, stack, question.policy);
  if (!request.current.empty()) add_current(parse_current(request.current, notes), question, notes);
  if (stack) question.budget.stack = stack->name();
  if (stack && request.device.empty()) {
    for (advice::SearchSpace& space : question.spaces)
      space.devices = stack->devices_for(*space.scheme);
    if (auto& current = question.current) current->devices = stack->devices_for(*current->scheme);
  }
  if (has_one_scheme && grid.schemes.empty() && grid.like.empty())
    notes.push_back(fmt::format("the defender is taken to compute lyra2; give {} if it does not",
                                keyed("scheme")));
  if (is_foreign(defender)) {
    for (advice::SearchSpace& space : question.spaces) pin_untold(defender, space, notes);
  }
  advice::check(question);
  return question;
}

}  // namespace gpubench::commands
