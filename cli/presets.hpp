#pragma once

#include <string>
#include <vector>

#include "core/scheme.hpp"

// Parameters that come from elsewhere: published advice, or a stored hash.
namespace gpubench {

struct Preset {
  std::string scheme;
  Settings settings;
};

std::vector<std::string> preset_names();
// Advice may offer several settings. Each function throws a UsageError that names its flag.
std::vector<Preset> find_presets(const std::string& name);
// From Argon2's PHC string. No message repeats its salt or its hash.
Preset parse_like(const std::string& text);

}  // namespace gpubench
