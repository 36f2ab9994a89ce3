#include "commands/presets.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

struct NamedPresets {
  std::string name;
  std::string source;
  std::vector<Preset> presets;
};

Preset argon2(int mebibytes, int passes, int lanes, const char* scheme = "argon2id") {
  return {scheme,
          {{"mcost", std::to_string(1024 * mebibytes)},
           {"tcost", std::to_string(passes)},
           {"threads", std::to_string(lanes)}}};
}

Preset scrypt_with(unsigned log2_n, int p, int outlen = 32) {
  return {"scrypt",
          {{"mcost", std::to_string(1U << log2_n)},
           {"blocks", "8"},
           {"threads", std::to_string(p)},
           {"outlen", std::to_string(outlen)}}};
}

Preset with_tcost(const char* scheme, int tcost) {
  return {scheme, {{"tcost", std::to_string(tcost)}}};
}

Preset coin(const char* variant, int passes, int rows, int columns) {
  return {"lyra2-v1",
          {{"variant", variant},
           {"tcost", std::to_string(passes)},
           {"mcost", std::to_string(rows)},
           {"columns", std::to_string(columns)}}};
}

// A product with no release to name has the commit that was read.
const std::vector<NamedPresets>& all_presets() {
  static const std::vector<NamedPresets> all{
      {"owasp",
       "OWASP's Password Storage Cheat Sheet, August 2026",
       {argon2(46, 1, 1), argon2(19, 2, 1), argon2(12, 3, 1), argon2(9, 4, 1), argon2(7, 5, 1),
        scrypt_with(17, 1), scrypt_with(16, 2), scrypt_with(15, 3), scrypt_with(14, 5),
        scrypt_with(13, 10), with_tcost("bcrypt", 10), with_tcost("pbkdf2-sha256", 600'000),
        with_tcost("pbkdf2-sha512", 220'000), with_tcost("pbkdf2-sha1", 1'400'000)}},
      {"rfc9106-first", "RFC 9106, section 4", {argon2(2048, 1, 4)}},
      {"rfc9106-second", "RFC 9106, section 4", {argon2(64, 3, 4)}},
      {"aspnet",
       "ASP.NET Core Identity V3 from .NET 7 on, 4815d81976dc",
       {{"pbkdf2-sha512", {{"tcost", "100000"}, {"outlen", "32"}}}}},
      {"aspnet-old",
       "ASP.NET Core Identity V3 before .NET 7, 2ab8eaffc008",
       {with_tcost("pbkdf2-sha256", 10'000)}},
      {"bcrypt-ruby", "bcrypt-ruby, 831ce64", {with_tcost("bcrypt", 12)}},
      {"bitwarden", "Bitwarden's clients, 153735e02602", {with_tcost("pbkdf2-sha256", 600'000)}},
      {"bitwarden-argon2", "an option of Bitwarden's clients, 153735e02602", {argon2(64, 3, 4)}},
      {"bitwarden-argon2-2026", "Bitwarden's SDK, August 2026", {argon2(32, 6, 4)}},
      {"debian",
       "libxcrypt in Debian 11 and 12",
       {{"yescrypt", {{"mcost", "4096"}, {"blocks", "32"}, {"threads", "1"}, {"tcost", "0"}}}}},
      {"devise", "Devise, 7ca7ed9c", {with_tcost("bcrypt", 12)}},
      {"django", "Django 5.2.20", {with_tcost("pbkdf2-sha256", 1'000'000)}},
      {"django-later", "Django, 026664c09c0d", {with_tcost("pbkdf2-sha256", 1'200'000)}},
      {"django-6.1", "Django 6.1.4", {with_tcost("pbkdf2-sha256", 1'500'000)}},
      {"django-argon2", "an option of Django, 026664c09c0d", {argon2(100, 2, 8)}},
      {"django-bcrypt", "an option of Django, 026664c09c0d", {with_tcost("bcrypt", 12)}},
      {"django-scrypt", "an option of Django, 026664c09c0d", {scrypt_with(14, 5, 64)}},
      {"go", "Go's x/crypto, 82adefa", {with_tcost("bcrypt", 10)}},
      {"go-argon2", "the documented example of Go's x/crypto, 82adefa", {argon2(2048, 1, 4)}},
      {"go-scrypt", "the documented advice of Go's x/crypto, 82adefa", {scrypt_with(15, 1)}},
      {"keepassxc",
       "KeePassXC, October 2024, which fits t and p to the machine; give --tcost and --threads",
       {argon2(64, 1, 1, "argon2d")}},
      {"keycloak", "Keycloak's Argon2 provider, 5ffdbd9bc637", {argon2(7, 5, 1)}},
      {"libsodium-interactive", "libsodium, 7014b204", {argon2(64, 2, 1), scrypt_with(14, 1)}},
      {"libsodium-moderate", "libsodium, 7014b204", {argon2(256, 3, 1)}},
      {"libsodium-sensitive", "libsodium, 7014b204", {argon2(1024, 4, 1), scrypt_with(20, 1)}},
      {"luks2", "cryptsetup, 38f95b70, at its most memory and fewest passes", {argon2(1024, 4, 4)}},
      {"node", "Node's crypto.scrypt, 0a37338f66f1", {scrypt_with(14, 1)}},
      {"npm-argon2", "npm's argon2, 60e11ef", {argon2(64, 3, 4)}},
      {"npm-bcrypt", "npm's bcrypt, d7d2e84", {with_tcost("bcrypt", 10)}},
      {"php", "PHP's password_hash, 04a3a16ac549", {with_tcost("bcrypt", 12)}},
      {"php-argon2",
       "the options of PHP's password_hash, 04a3a16ac549",
       {argon2(64, 4, 1), argon2(64, 4, 1, "argon2i")}},
      {"spring", "Spring Security, August 2026", {with_tcost("bcrypt", 10)}},
      {"spring-argon2", "an option of Spring Security, August 2026", {argon2(16, 2, 1)}},
      {"spring-pbkdf2",
       "an option of Spring Security, August 2026",
       {with_tcost("pbkdf2-sha256", 310'000)}},
      {"spring-scrypt", "an option of Spring Security, August 2026", {scrypt_with(16, 1)}},
      {"werkzeug", "Werkzeug, 1b00618e", {scrypt_with(15, 1, 64)}},
      {"werkzeug-pbkdf2",
       "an option of Werkzeug, 1b00618e",
       {with_tcost("pbkdf2-sha256", 1'000'000)}},
      {"lyra2re", "ccminer, 6ff4e509: Lyra2RE's core alone", {coin("re", 1, 8, 8)}},
      {"lyra2rev2", "ccminer, 6ff4e509: Lyra2REv2's core alone", {coin("plain", 1, 4, 4)}},
      {"lyra2rev3", "ccminer, 6ff4e509: one of Lyra2REv3's two cores", {coin("rev3", 1, 4, 4)}},
      {"lyra2z", "ccminer, 6ff4e509: Lyra2Z's core alone", {coin("plain", 8, 8, 8)}},
      {"lyra2h", "cpuminer-opt, b34565b: Lyra2h's core alone", {coin("plain", 16, 16, 16)}},
      {"lyra2z330", "cpuminer-opt, b34565b: Lyra2z330", {coin("plain", 2, 330, 256)}},
      {"allium", "ccminer, 6ff4e509: one of Allium's two cores", {coin("re", 1, 8, 8)}}};
  return all;
}

const NamedPresets& named_presets(std::string_view key, const std::string& name) {
  for (const NamedPresets& named : all_presets()) {
    if (named.name == lower_case(trimmed(name))) return named;
  }
  throw UsageError(keyed(key), name, "must be one of " + join(preset_names()));
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const NamedPresets& named : all_presets()) names.push_back(named.name);
  return names;
}

std::vector<Preset> find_presets(std::string_view key, const std::string& name) {
  return named_presets(key, name).presets;
}

std::string preset_origin(const std::string& name) {
  const NamedPresets& named = named_presets("preset", name);
  return fmt::format("the preset {} is from {}", named.name, named.source);
}

std::vector<ParamsPtr> preset_params(std::string_view key, const std::string& name) {
  std::vector<ParamsPtr> all;
  for (const Preset& preset : find_presets(key, name))
    all.push_back(find_scheme(preset.scheme).parse(preset.settings));
  return all;
}

Stored read_like(const std::string& text, std::string_view key) {
  try {
    const std::optional<Stored> stored = read_stored(text);
    if (!stored) {
      const bool has_sign = text.find('$') != std::string::npos;
      throw UsageError(
          unknown_form() +
          (has_sign ? "" : "; it has no $, which a shell drops outside single quotes"));
    }
    if (stored->kind == Stored::Kind::no_hash)
      throw UsageError("this marks an account with no hash");
    if (stored->kind == Stored::Kind::modelled)
      std::ignore = find_scheme(stored->scheme).parse(stored->settings);
    return *stored;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", keyed(key), error.what()));
  }
}

Preset parse_like(const std::string& text, std::string_view key) {
  const Stored stored = read_like(text, key);
  if (stored.kind != Stored::Kind::modelled)
    throw UsageError(fmt::format("{}: {} is not modelled", keyed(key), stored.scheme));
  return {stored.scheme, stored.settings};
}

}  // namespace gpubench::commands
