#include "schemes/stored.hpp"

#include <array>

#include "schemes/list.hpp"
#include "schemes/stored_parts.hpp"

namespace gpubench {
namespace {

using Kind = Stored::Kind;

struct Unmodelled {
  std::string_view start;  // in either case
  std::string_view name;
};

constexpr auto unmodelled = std::to_array<Unmodelled>({
    {"$1$", "md5crypt ($1$)"},
    {"$apr1$", "Apache's MD5 ($apr1$)"},
    {"$3$", "NT hash ($3$)"},
    {"$5$", "sha256crypt ($5$)"},
    {"$6$", "sha512crypt ($6$)"},
    {"$sha1$", "sha1crypt ($sha1$)"},
    {"$md5", "SunMD5 ($md5$)"},
    {"$gy$", "gost-yescrypt ($gy$)"},
    {"$p$", "phpass ($P$)"},
    {"$h$", "phpass ($H$)"},
    {"$s$", "Drupal's SHA-512 ($S$)"},
    {"md5$", "salted MD5"},
    {"sha1$", "salted SHA-1"},
    {"sha256$", "salted SHA-256"},
    {"{md5}", "MD5"},
    {"{smd5}", "salted MD5"},
    {"{sha}", "SHA-1"},
    {"{ssha}", "salted SHA-1"},
    {"{sha256}", "SHA-256"},
    {"{ssha256}", "salted SHA-256"},
    {"{sha512}", "SHA-512"},
    {"{ssha512}", "salted SHA-512"},
    {"{noop}", "plain text"},
    {"{plain}", "plain text"},
    {"{pbkdf2", "PBKDF2 whose parameters are not read ({pbkdf2})"},
});

bool starts_in_either_case(std::string_view text, std::string_view start) {
  return std::ranges::equal(text.substr(0, start.size()), start,
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

std::optional<Stored> not_modelled(std::string_view name) {
  return Stored{.kind = Kind::not_modelled, .scheme = std::string(name)};
}

std::optional<Stored> read_labelled(std::string_view text) {
  for (const Unmodelled& known : unmodelled) {
    if (starts_in_either_case(text, known.start)) return not_modelled(known.name);
  }
  // Spring, Dovecot and OpenLDAP put {LABEL} before a string, and Shiro and WordPress a word.
  const bool has_label = text.starts_with('{') && text.find('}') < text.find_first_of("\":{", 1);
  if (has_label) text.remove_prefix(text.find('}') + 1);
  for (const std::string_view word : {"$shiro2$", "$wp$"}) {
    if (text.starts_with(word)) text.remove_prefix(word.size() - 1);
  }
  if (has_label && text.starts_with('$')) return read_labelled(text);

  const StoredParts parts = stored::parts_of(text.substr(0, text.find(':', text.find('$'))), '$');
  for (const Scheme& scheme : schemes()) {
    if (scheme.read_stored == nullptr) continue;
    if (auto settings = scheme.read_stored(scheme, parts))
      return Stored{.scheme = scheme.name, .settings = std::move(*settings)};
  }
  return {};
}

// These say nothing of themselves, so a user's name could be taken for one.
std::optional<Stored> read_bare(std::string_view field, bool has_name) {
  if (field.size() == 41 && field.starts_with('*') && stored::is_hex(field.substr(1)))
    return not_modelled("MySQL's double SHA-1");
  if (field.starts_with('!') || field.starts_with('*')) return Stored{.kind = Kind::locked};
  if (stored::is_hex(field) && field.size() >= 32 && field.size() % 8 == 0)
    return not_modelled("bare hex, which names no scheme");
  if (!has_name) return {};
  if (field.empty()) return not_modelled("no password");
  if (field == "x")
    throw UsageError("an x says that the hash is in the shadow file; give that one");
  if (field.size() == 13 && stored::is_base64(field)) return not_modelled("DES crypt");
  return {};
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 2 && text.front() == text.back() &&
                         (text.front() == '"' || text.front() == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

std::optional<Stored> read_stored(std::string_view line) {
  line = unquoted(trimmed(line));
  std::string halved;
  // Compose files and makefiles double every $.
  if (line.find("$$") != std::string_view::npos) {
    halved = replaced(std::string(line), "$$", "$");
    if (std::ranges::count(line, '$') == 2 * std::ranges::count(halved, '$')) line = halved;
  }
  if (auto found = read_labelled(line)) return found;
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return read_bare(line, false);
  // Some strings have colons of their own.
  const std::string_view rest = trimmed(line.substr(colon + 1));
  const std::string_view field = rest.substr(0, rest.find(':'));
  if (auto found = read_labelled(rest)) return found;
  if (auto found = read_labelled(field)) return found;
  return read_bare(field, true);
}

bool resembles_stored(std::string_view line) {
  try {
    return read_stored(line).has_value();
  } catch (const UsageError&) {
    return true;
  }
}

std::string unknown_form() {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.read_stored != nullptr) names.push_back(scheme.name);
  }
  return "this is no stored string of a known form, such as those of " + join(names);
}

}  // namespace gpubench
