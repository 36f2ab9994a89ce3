#include "commands/policy_file.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "commands/presets.hpp"
#include "core/units.hpp"
#include "formats/input/json_field.hpp"
#include "formats/input/yaml.hpp"
#include "measure/records/advice.hpp"
#include "schemes/legacy.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

constexpr const char* dollars_key = "least_dollars_per_billion_guesses";

// A key that was passed over would loosen the policy in silence.
void require_keys(const Json& map, const std::string& what, const std::vector<std::string>& keys) {
  if (!map.is_object()) throw UsageError(fmt::format("{} must have the keys {}", what, join(keys)));
  for (const auto& [key, value] : map.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw UsageError(fmt::format("{} takes no {}, only {}", what, in_quotes(key), join(keys)));
  }
}

double parse_dollars(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('$') ? 1 : 0);
  double dollars = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), dollars);
  if (error == std::errc{} && end == digits.end() && dollars >= 0 && dollars < 1e30) return dollars;
  throw UsageError(dollars_key, text, "must be a number such as 2.50, with no commas");
}

void add_legacy(const std::string& name, const Json& entry, advice::Policy& policy) {
  for (const char* key : {"least", "most"}) {
    if (entry.contains(key)) require_keys(entry[key], key, {"tcost"});
  }
  const std::uint64_t rounds = limits_in(entry, "least").at("tcost");
  policy.least_rounds[name] =
      std::min(rounds, advice::limit_for(policy.least_rounds, name, rounds));
  advice::tighten(policy.most[name], limits_in(entry, "most"));
}

void add_allowed(const Json& entry, advice::Policy& policy) {
  require_keys(entry, "an entry", {"scheme", "least", "most"});
  const std::string name = lower_case(JsonField(entry)["scheme"].needed().text());
  std::ignore = JsonField(entry)["least"].needed();
  if (has_rounds(name)) return add_legacy(name, entry, policy);
  const Scheme& scheme = find_scheme(name);
  std::vector<std::string> keys{scheme.time.key};
  if (scheme.has("mcost")) keys.emplace_back("memory");
  require_keys(entry["least"], "least", keys);
  if (scheme.has("threads") && scheme.time.key != "threads") keys.emplace_back("threads");
  if (entry.contains("most")) require_keys(entry["most"], "most", keys);

  const Settings settings = settings_in(entry, "least");
  scheme.require_costs(settings);
  const ParamsPtr least = policy.minimums.emplace_back(scheme.parse(settings));
  const std::uint64_t bytes = advice::limit_for(limits_in(entry, "least"), "memory", 0);
  if (real(least->memory_bytes()) < same_memory * real(bytes))
    throw UsageError("memory", settings.at("memory"),
                     fmt::format("{} has no such size; the next below is {}", scheme.name,
                                 format_size(least->memory_bytes())));
  advice::tighten(policy.most[scheme.name], limits_in(entry, "most"));
}

advice::Policy read_policy(const std::string& path, const Rents& rents) {
  TextReader reader(path);
  const Json file = read_yaml(reader);
  advice::Policy policy{.name = printable(path), .rents = std::make_shared<Rents>(rents)};
  reader.at(0, [&] {
    require_keys(file, "a policy", {"allow", dollars_key});
    if (!file.contains("allow") || !file["allow"].is_array())
      throw UsageError("allow must list the schemes that may be used");
    if (const JsonField dollars = JsonField(file)[dollars_key])
      policy.least_dollars = parse_dollars(dollars.text()) / 1e9;
    for (std::size_t number = 1; const Json& entry : file["allow"]) try {
        add_allowed(entry, policy);
        ++number;
      } catch (const UsageError& error) {
        throw UsageError(fmt::format("entry {} of allow: {}", number, error.what()));
      }
    for (const ParamsPtr& least : policy.minimums) {
      if (policy.is_exceeded_by(*least))
        throw UsageError(fmt::format("{}'s least is over its most", least->scheme().name));
    }
  });
  return policy;
}

}  // namespace

Settings settings_in(const Json& entry, const char* key) {
  Settings settings;
  if (!entry.contains(key)) return settings;
  for (const auto& [name, value] : entry[key].items())
    settings[name] = JsonField(entry[key])[name].text();
  return settings;
}

advice::Limits limits_in(const Json& entry, const char* key) {
  advice::Limits limits;
  for (const auto& [name, text] : settings_in(entry, key))
    limits[name] =
        name == "memory" ? parse_size(name, text) : parse_count(name, text, 0, unlimited);
  return limits;
}

advice::Policy find_policy(const std::string& text, const Rents& rents) {
  const std::string name = lower_case(trimmed(text.empty() ? "owasp" : text));
  if (name == "none") return {name};
  if (std::ranges::count(preset_names(), name) != 0) return {name, preset_params("policy", name)};
  if (std::error_code absent; std::filesystem::exists(text, absent))
    return read_policy(text, rents);
  throw UsageError(keyed("policy"), text,
                   "must be a file, none, or one of " + join(preset_names()));
}

}  // namespace gpubench::commands
