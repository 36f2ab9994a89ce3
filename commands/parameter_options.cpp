#include <fmt/core.h>

#include "commands/options.hpp"
#include "commands/presets.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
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

// Those of every scheme, once each.
Names setting_keys(bool with_parts) {
  Names keys;
  for (const Scheme& scheme : schemes()) {
    for (const Setting& setting : scheme.settings) {
      if (setting.hash_only && !with_parts) continue;
      for (const std::string& key : {setting.key, setting.synonym}) {
        if (!key.empty() && std::ranges::count(keys, key) == 0) keys.push_back(key);
      }
    }
  }
  return keys;
}

}  // namespace

void Command::add_parameters(Grid& grid, Offer offer) {
  const std::size_t first = options.size();
  const bool searches = offer == Offer::search;
  const auto add_names = [&](const char* key, std::string help, Names& names) {
    if (offer != Offer::one_hash) return add(key, "NAME", std::move(help), names, Takes::list);
    add(key, "NAME", std::move(help), names, [](const auto&, auto& text) { return Names{text}; });
  };
  const auto add_axis = [&](const std::string& key, const char* value, std::string help) {
    const Takes takes = offer == Offer::sweep ? Takes::list : Takes::one;
    options.push_back({key, value, std::move(help), takes, [=, &grid](const std::string& text) {
                         grid.axes.push_back(
                             {key, takes == Takes::list ? expand(key, text) : Names{text}});
                       }});
  };
  Names names;
  for (const Scheme& scheme : schemes()) names.push_back(scheme.name);
  add_names(
      "scheme",
      fmt::format("{} (default {})", join(names), searches ? "lyra2,argon2id" : names.front()),
      grid.schemes);
  if (!searches) add_names("preset", preset_help(), grid.presets);
  add("like", "STRING",
      "the parameters of a stored string, in single quotes; ... may stand for salt and hash",
      grid.like, [](const auto&, auto& text) {
        read_like(text);
        return text;
      });
  if (!searches) add_axis("memory", "SIZE", "in place of --mcost, with a unit; rounds down");
  for (const std::string& key : setting_keys(offer == Offer::one_hash))
    add_axis(key, "VALUE", help_for(key));
  for (Option& option : std::span(options).subspan(first))
    option.group = searches
                       ? "Parameters (mcost, tcost, threads and sponge are searched unless given)"
                       : "Parameters";
}

}  // namespace gpubench::commands
