#include "schemes/stored.hpp"

#include <array>

#include "schemes/legacy.hpp"
#include "schemes/list.hpp"
#include "schemes/stored_parts.hpp"
#include "schemes/stray_hashes.hpp"

namespace gpubench {
namespace {

using Kind = Stored::Kind;

// What shadow-utils, Solaris and the BSDs put before the hash of a locked account, which a thief
// can attack all the same.
constexpr auto locks = std::to_array<std::string_view>({"*LOCKED*", "*LK*", "!!", "!"});
constexpr auto no_hash_marks = std::to_array<std::string_view>({"*", "*NP*", "*************"});

// Where the fields of an account may go on. Some strings have colons of their own.
std::size_t end_of_string(std::string_view text) {
  if (text.starts_with("$A$")) return std::string_view::npos;  // MySQL's salt is any 20 bytes
  std::size_t from = text.find('$');
  if (text.starts_with("SCRAM-") && from != std::string_view::npos) {
    const std::size_t last = text.find(':', text.find('$', from + 1));
    return last == std::string_view::npos ? last : text.find(':', last + 1);
  }
  if (from == std::string_view::npos && (text.starts_with('{') || text.starts_with("grub.")))
    from = text.find_first_not_of("0123456789", text.find('}') + 1) + 1;
  return text.find(':', from);
}

// Each of these leaves `text` as just the string that it has read.
std::optional<Stored> read_plain(std::string_view& text) {
  const std::string_view string = text.substr(0, end_of_string(text));
  const StoredParts parts = stored::parts_of(string, '$');
  Stored found;
  for (const Scheme& scheme : schemes()) {
    if (scheme.read_stored == nullptr) continue;
    if (auto settings = scheme.read_stored(scheme, parts, found.remarks)) {
      text = string;
      found.scheme = scheme.name;
      found.settings = std::move(*settings);
      return found;
    }
  }
  std::optional<Stored> legacy = read_legacy(string);
  if (legacy) text = string;
  return legacy;
}

// Spring, Dovecot and OpenLDAP put {LABEL} before a string, and Jenkins, Shiro and WordPress a
// word.
std::optional<Stored> read_labelled(std::string_view& text) {
  if (auto found = read_plain(text)) return found;
  std::string_view rest = text;
  if (rest.starts_with('{') && rest.find('}') < rest.find_first_of("\":{", 1))
    rest.remove_prefix(rest.find('}') + 1);
  const bool is_wordpress = rest.starts_with("$wp$");
  for (const std::string_view word : {"#jbcrypt:$", "$shiro2$", "$wp$"}) {
    if (rest.starts_with(word)) rest.remove_prefix(word.size() - 1);
  }
  std::optional<Stored> found = rest.size() < text.size() ? read_plain(rest) : std::nullopt;
  if (!found) return {};
  text = rest;
  found->remarks.alters_password |= is_wordpress;
  return found;
}

std::optional<Stored> not_modelled(std::string_view name) {
  return Stored{.kind = Kind::not_modelled, .scheme = std::string(name)};
}

// These say nothing of themselves, so a user's name could be taken for one.
std::optional<Stored> read_bare(std::string_view field, bool has_name, bool is_locked) {
  if (auto digest = read_digest(field.substr(0, field.find_first_of(" \t")))) return digest;
  const bool is_djangos_mark =
      is_locked && field.size() == 40 &&
      std::ranges::all_of(field, [](unsigned char c) { return std::isalnum(c) != 0; });
  if (std::ranges::count(no_hash_marks, field) != 0 || (is_locked && field.empty()) ||
      is_djangos_mark)
    return Stored{.kind = Kind::no_hash};
  if (!has_name) return {};
  if (field.empty()) return not_modelled(no_password);
  if (field == "x")
    throw UsageError("an x says that the hash is in the shadow file; give that one");
  if (field.size() == 13 && stored::is_base64(field)) return not_modelled("DES crypt");
  return {};
}

std::optional<Stored> read_field(std::string_view& text, bool has_name) {
  const auto* lock =
      std::ranges::find_if(locks, [&](std::string_view mark) { return text.starts_with(mark); });
  if (lock != locks.end()) text.remove_prefix(lock->size());
  if (auto found = read_labelled(text)) return found;
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    if (!has_name) return {};
    text = text.substr(0, colon);
    if (auto found = read_labelled(text)) return found;
  }
  return read_bare(text, has_name, lock != locks.end());
}

// No format of accounts has more fields, and none has a blank after a shadow file's dates.
bool holds_account(std::string_view after) {
  const std::string_view rest =
      after.substr(std::min(after.find_first_not_of("0123456789:-"), after.size()));
  return std::ranges::count(after, ':') > 12 ||
         (trimmed(rest).size() < rest.size() && rest.find(':') != std::string_view::npos);
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 2 && text.front() == text.back() &&
                         (text.front() == '"' || text.front() == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

bool is_null(std::string_view value) {
  constexpr auto nulls = std::to_array<std::string_view>(
      {"", "\"\"", "''", "NULL", "null", "\\N", "None", "<null>", "(null)", "[NULL]"});
  return std::ranges::find(nulls, value) != nulls.end();
}

std::optional<Stored> read_stored_value(std::string_view value) {
  std::string_view string = value = unquoted(value);
  std::optional<Stored> found = read_field(string, false);
  if (found && (string.end() != value.end() || holds_hash({value.begin(), string.begin()})))
    throw UsageError("other text stands beside it");
  return found;
}

std::optional<Stored> read_stored(std::string_view line) {
  line = unquoted(trimmed(line));
  if (!line.empty() && is_null(line)) return Stored{.kind = Kind::no_hash};
  if (auto found = read_pwdump(line)) return found;
  if (const std::size_t mark = line.find(":: "); mark != 0 && mark < line.find('$')) {
    const std::optional<Bytes> ldif = from_base64(line.substr(mark + 3));
    if (ldif && mark == line.find(':') && !holds_hash(line.substr(0, mark)))
      return read_stored_value(std::string(ldif->begin(), ldif->end()));
  }
  std::string halved;
  // Compose files and makefiles double every $.
  if (line.find("$$") != std::string_view::npos) {
    halved = replaced(std::string(line), "$$", "$");
    // One pair alone stands around an empty salt.
    const auto signs = std::ranges::count(halved, '$');
    if (signs > 1 && std::ranges::count(line, '$') == 2 * signs) line = halved;
  }
  std::string_view string = line;
  std::optional<Stored> found = read_field(string, false);
  if (const std::size_t colon = line.find(':'); !found && colon != std::string_view::npos) {
    string = trimmed(line.substr(colon + 1));
    if (string.empty()) string = line.substr(line.size());
    found = read_field(string, true);
  }
  if (!found) return {};
  const std::string_view before(line.begin(), string.begin());
  const std::string_view after(string.end(), line.end());
  if (holds_labelled_hash(before) || holds_hex_hash(before) || holds_hash(after) ||
      holds_account(after))
    throw UsageError(
        "the line seems to hold a second hash or account; give each a line of its own");
  return found;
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
  // Few sites store the first, so it would be no help.
  for (const Scheme& scheme : std::span(schemes()).subspan(1)) {
    if (scheme.read_stored != nullptr) names.push_back(scheme.name);
  }
  return "this is no stored string of a known form, such as those of " + join(names);
}

}  // namespace gpubench
