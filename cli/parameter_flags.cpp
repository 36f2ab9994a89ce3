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
    const Setting* setting = scheme.setting(key);
    if (setting == nullptr) continue;
    std::string text = setting->meaning;
    if (!setting->fallback.empty()) text += fmt::format(" (default {})", setting->fallback);
    if (key != setting->key) text = "the same as " + flag_for(setting->key);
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

std::string preset_help() {
  std::string help = "published advice, or a product's default:";
  const std::vector<std::string> names = preset_names();
  for (std::size_t at = 0; at < names.size(); ++at)
    help += (at % 5 == 0 ? "\n" : " ") + names[at] + (at + 1 < names.size() ? "," : "");
  return help;
}

}  // namespace

std::vector<std::string> setting_keys(Offer offer) {
  std::vector<std::string> keys;
  for (const Scheme& scheme : schemes()) {
    for (const Setting& setting : scheme.settings) {
      if (setting.hash_only && offer == Offer::whole_hashes) continue;
      for (const std::string& key : {setting.key, setting.synonym}) {
        if (!key.empty() && std::ranges::count(keys, key) == 0) keys.push_back(key);
      }
    }
  }
  return keys;
}

std::vector<Flag> parameter_flags(Offer offer) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) names.push_back(scheme.name);
  std::vector<Flag> flags{
      {"--scheme", "NAME", fmt::format("{} (default {})", join(names), names.front())},
      {"--preset", "NAME", preset_help()},
      {"--like", "STRING",
       "the parameters of a stored string, in single quotes; ... may stand for salt and hash"},
      {"--memory", "SIZE", "in place of --mcost, with a unit; rounds down"}};
  for (const std::string& key : setting_keys(offer)) {
    flags.push_back({flag_for(key), "VALUE", help_for(key)});
  }
  for (Flag& flag : flags) flag.group = "Parameters";
  return flags;
}

}  // namespace gpubench
