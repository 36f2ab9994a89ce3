#pragma once

#include "schemes/stored.hpp"

// Parameters that come from elsewhere: published advice, a product's defaults, or a stored hash.
namespace gpubench::commands {

struct Preset {
  std::string scheme;
  Settings settings;
};

std::vector<std::string> preset_names();
// With the version or date.
std::string preset_origin(const std::string& name);
// Advice may offer several settings. Each function throws a UsageError that names the key.
std::vector<Preset> find_presets(std::string_view key, const std::string& name);
std::vector<ParamsPtr> preset_params(std::string_view key, const std::string& name);
// No message repeats the string's salt or hash.
Stored read_like(const std::string& text, std::string_view key = "like");
// The same, for a scheme that is modelled.
Preset parse_like(const std::string& text, std::string_view key = "like");

}  // namespace gpubench::commands
