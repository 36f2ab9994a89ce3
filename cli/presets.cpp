#include "cli/presets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

using NamedPresets = std::pair<std::string, std::vector<Preset>>;

Preset argon2id(int mebibytes, int passes, int lanes) {
  return {"argon2id",
          {{"mcost", std::to_string(1024 * mebibytes)},
           {"tcost", std::to_string(passes)},
           {"threads", std::to_string(lanes)}}};
}

// OWASP's Password Storage Cheat Sheet of August 2026, and section 4 of RFC 9106.
std::vector<NamedPresets> all_advice() {
  return {{"owasp",
           {argon2id(46, 1, 1),
            argon2id(19, 2, 1),
            argon2id(12, 3, 1),
            argon2id(9, 4, 1),
            argon2id(7, 5, 1),
            {"scrypt", {{"mcost", "131072"}, {"blocks", "8"}, {"threads", "1"}}}}},
          {"rfc9106-first", {argon2id(2048, 1, 4)}},
          {"rfc9106-second", {argon2id(64, 3, 4)}}};
}

Preset parse_parts(const std::vector<std::string>& parts) {
  if (parts.size() < 2 || !parts[0].empty() || parts[1].empty()) {
    throw UsageError(
        "it must start with $ and a scheme; a shell drops $WORD outside single quotes");
  }
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.read_stored == nullptr) continue;
    names.push_back(scheme.name);
    if (scheme.name != parts[1]) continue;
    Preset preset{scheme.name, scheme.read_stored({parts.begin() + 2, parts.end()})};
    std::ignore = scheme.parse(preset.settings);
    return preset;
  }
  throw UsageError("the scheme must be one of " + join(names));
}

// Up to the first part that may be a salt or a hash.
std::string public_part(const std::vector<std::string>& parts) {
  std::vector<std::string> shown;
  for (const std::string& part : parts) {
    const bool is_public = shown.size() < 2 || part.find('=') < 2;
    shown.push_back(is_public ? part : "...");
    if (!is_public) break;
  }
  return join(shown, "$");
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const NamedPresets& advice : all_advice()) names.push_back(advice.first);
  return names;
}

std::vector<Preset> find_presets(const std::string& name) {
  for (const auto& [own, presets] : all_advice()) {
    if (own == lower_case(trimmed(name))) return presets;
  }
  throw UsageError("--preset", name, "must be one of " + join(preset_names()));
}

Preset parse_like(const std::string& text) {
  const std::vector<std::string> parts = split(trimmed(text), '$');
  try {
    return parse_parts(parts);
  } catch (const UsageError& error) {
    throw UsageError("--like", public_part(parts),
                     fmt::format("{}; the form is '$argon2id$v=19$m=65536,t=3,p=4$...'",
                                 error.message(flag_for)));
  }
}

}  // namespace gpubench
