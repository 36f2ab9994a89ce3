#include "tools/presets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/units.hpp"
#include "tools/base64.hpp"

namespace gpubench {
namespace {

using Advice = std::pair<std::string, std::vector<Preset>>;

Preset argon2id(int mebibytes, int passes, int lanes) {
  return {"argon2id",
          {{"mcost", std::to_string(1024 * mebibytes)},
           {"tcost", std::to_string(passes)},
           {"threads", std::to_string(lanes)}}};
}

// OWASP's Password Storage Cheat Sheet of August 2026, and section 4 of RFC 9106.
std::vector<Advice> all_advice() {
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

// $ID$VERSION$COSTS$SALT$HASH, split at each $.
enum Part : std::uint8_t { before, id, version, costs, salt, hash, part_count };

Settings parse_costs(const std::string& text) {
  const Settings keys{{"m", "mcost"}, {"t", "tcost"}, {"p", "threads"}};
  Settings settings;
  const std::vector<std::string> items = split(text, ',');
  for (const std::string& item : items) {
    const std::vector<std::string> sides = split(item, '=');
    if (sides.size() == 2 && keys.contains(sides[0])) settings[keys.at(sides[0])] = sides[1];
  }
  if (settings.size() != keys.size() || items.size() != keys.size()) {
    throw UsageError("it needs m, t and p, once each, and no other parameter");
  }
  return settings;
}

Preset parse_parts(std::vector<std::string> parts) {
  if (parts.size() > part_count) throw UsageError("it has too many $ signs");
  parts.resize(part_count);
  if (!parts[before].empty() || parts[id].empty()) {
    throw UsageError(
        "it must start with $ and a scheme; a shell drops $WORD outside single quotes");
  }
  const std::vector<std::string> ids{"argon2id", "argon2i", "argon2d"};
  if (std::ranges::count(ids, parts[id]) == 0) {
    throw UsageError("the scheme must be one of " + join(ids));
  }
  if (parts[version].starts_with("m=")) {
    throw UsageError("with no v= it is Argon2 version 16, and only v=19 is supported");
  }
  if (parts[version] != "v=19") throw UsageError("the version must be v=19, that of RFC 9106");

  Preset preset{parts[id], parse_costs(parts[costs])};
  if (!parts[hash].empty() && !parts[hash].ends_with("...")) {
    const std::optional<Bytes> bytes = from_base64(parts[hash]);
    if (!bytes) throw UsageError("its hash is not whole base64; write ... in its place");
    preset.settings["outlen"] = std::to_string(bytes->size());
  }
  std::ignore = find_scheme(preset.scheme).parse(preset.settings);
  return preset;
}

// Up to the first part that may be a salt or a hash.
std::string public_part(const std::vector<std::string>& parts) {
  std::vector<std::string> shown;
  for (const std::string& part : parts) {
    const bool is_public = shown.size() <= id || part.find('=') < 2;
    shown.push_back(is_public ? part : "...");
    if (!is_public) break;
  }
  return join(shown, "$");
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const Advice& advice : all_advice()) names.push_back(advice.first);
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
    throw UsageError(
        "--like", public_part(parts),
        fmt::format("{}; the form is '$argon2id$v=19$m=65536,t=3,p=4$...'", error.what()));
  }
}

}  // namespace gpubench
