#include "cli/parameter_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/presets.hpp"
#include "core/text.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

// A line for each meaning of the key, after the schemes that share it.
std::string help_for(const std::string& key) {
  using Meaning = std::pair<std::string, std::vector<std::string>>;
  std::vector<Meaning> meanings;
  for (const Scheme& scheme : schemes()) {
    const auto setting = std::ranges::find(scheme.settings, key, &Setting::key);
    if (setting == scheme.settings.end()) continue;
    std::string text = setting->meaning;
    if (!setting->fallback.empty()) text += fmt::format(" (default {})", setting->fallback);
    const auto same = std::ranges::find(meanings, text, &Meaning::first);
    (same != meanings.end() ? *same : meanings.emplace_back(text, std::vector<std::string>{}))
        .second.push_back(scheme.name);
  }
  std::vector<std::string> lines;
  lines.reserve(meanings.size());
  for (const auto& [text, names] : meanings) {
    lines.push_back(names.size() == schemes().size() ? text : join(names) + ": " + text);
  }
  return join(lines, "\n");
}

}  // namespace

std::vector<std::string> setting_keys(Offer offer) {
  std::vector<std::string> keys;
  for (const Scheme& scheme : schemes()) {
    for (const Setting& setting : scheme.settings) {
      if (setting.hash_only && offer == Offer::whole_hashes) continue;
      if (std::ranges::count(keys, setting.key) == 0) keys.push_back(setting.key);
    }
  }
  return keys;
}

std::vector<Flag> parameter_flags(Offer offer) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) names.push_back(scheme.name);
  std::vector<Flag> flags{
      {"--scheme", "NAME", fmt::format("{} (default {})", join(names), names.front())},
      {"--preset", "NAME", "published advice: " + join(preset_names())},
      {"--like", "STRING", "the parameters of a stored Argon2 string, in single quotes"},
      {"--memory", "SIZE", "in place of --mcost, with a unit; rounds down"}};
  for (const std::string& key : setting_keys(offer)) {
    flags.push_back({flag_for(key), "VALUE", help_for(key)});
  }
  for (Flag& flag : flags) flag.group = "Parameters";
  return flags;
}

}  // namespace gpubench
