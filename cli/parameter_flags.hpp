#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace gpubench {

enum class Offer : std::uint8_t { whole_hashes, parts_too };

// Those of every scheme, once each.
std::vector<std::string> setting_keys(Offer offer);
// --scheme, --preset, --like, --memory, and a flag for each of those keys.
std::vector<Flag> parameter_flags(Offer offer);

}  // namespace gpubench
