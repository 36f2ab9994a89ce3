#include "schemes/legacy.hpp"

#include <array>

#include "schemes/stored_parts.hpp"

namespace gpubench {
namespace {

// What follows a form's start.
enum class Rest : std::uint8_t {
  unsalted,
  salted,
  salt_and_hash,  // SALT$HASH
  rounds,         // rounds=N$SALT$HASH, or without them for 5,000
  power_of_two,   // a letter for the logarithm of the rounds
  thousands,      // of rounds, in three hex digits
  cost_unknown
};

struct LegacyForm {
  std::string_view start;  // in either case
  std::string_view scheme;
  Rest rest;
};

constexpr auto legacy_forms = std::to_array<LegacyForm>({
    {"$1$", "md5crypt", Rest::salt_and_hash},
    {"$apr1$", "md5crypt", Rest::salt_and_hash},
    {"$5$", "sha256crypt", Rest::rounds},
    {"$6$", "sha512crypt", Rest::rounds},
    {"$P$", "phpass", Rest::power_of_two},
    {"$H$", "phpass", Rest::power_of_two},
    {"$S$", "sha512", Rest::power_of_two},  // Drupal
    {"$A$", "mysql-caching-sha2", Rest::thousands},
    {"$3$", "ntlm", Rest::unsalted},
    {"$NT$", "ntlm", Rest::unsalted},
    {"{NTLM}", "ntlm", Rest::unsalted},
    {"md5$", "md5", Rest::salt_and_hash},
    {"sha1$", "sha1", Rest::salt_and_hash},
    {"sha256$", "sha256", Rest::salt_and_hash},
    {"{MD5}", "md5", Rest::unsalted},
    {"{PLAIN-MD5}", "md5", Rest::unsalted},
    {"{SMD5}", "md5", Rest::salted},
    {"{SHA}", "sha1", Rest::unsalted},
    {"{SSHA}", "sha1", Rest::salted},
    {"{SHA256}", "sha256", Rest::unsalted},
    {"{SSHA256}", "sha256", Rest::salted},
    {"{SHA512}", "sha512", Rest::unsalted},
    {"{SSHA512}", "sha512", Rest::salted},
    {"{noop}", plain_text, Rest::salted},
    {"{PLAIN}", plain_text, Rest::salted},
    {"$md5", "SunMD5 ($md5$)", Rest::cost_unknown},
    {"$sha1$", "sha1crypt ($sha1$)", Rest::cost_unknown},
    {"$gy$", "gost-yescrypt ($gy$)", Rest::cost_unknown},
    {"{pbkdf2", "PBKDF2 whose parameters are not read ({pbkdf2})", Rest::cost_unknown},
});

Stored legacy(std::string_view scheme, bool is_salted) {
  return {.kind = Stored::Kind::not_modelled,
          .scheme = std::string(scheme),
          .remarks = {.flaw = is_salted ? "" : StoredRemarks::no_salt}};
}

// As crypt(3) does, it brings a count that is out of range within it.
std::uint64_t read_sha_crypt(std::string_view rest, StoredRemarks& remarks) {
  using namespace stored;
  const bool has_count = take_start(rest, "rounds=");
  const StoredParts parts = parts_of(rest, '$');
  const Parts salt_and_hash = from(parts, has_count ? 1 : 0);
  judge_salt(part(salt_and_hash, 0), part(salt_and_hash, 1), remarks);
  if (salt_and_hash.size() > 2) throw UsageError("it has too many $ signs");
  if (!is_left_out(part(salt_and_hash, 1)) && !is_base64(salt_and_hash[1]))
    throw UsageError("other text stands within it");
  if (!has_count) return 5000;
  return std::clamp<std::uint64_t>(std::stoull(number(parts[0], "count of rounds")), 1000,
                                   999'999'999);
}

Stored read_rest(const LegacyForm& form, std::string_view rest) {
  const bool has_empty_salt = form.rest == Rest::salt_and_hash && rest.starts_with('$');
  Stored found = legacy(form.scheme, form.rest != Rest::unsalted && !has_empty_salt);
  const auto with_rounds = [&](std::uint64_t rounds) {
    found.settings["tcost"] = std::to_string(rounds);
    return found;
  };
  if (form.rest == Rest::cost_unknown) found.kind = Stored::Kind::cost_unknown;
  if (form.rest == Rest::rounds) return with_rounds(read_sha_crypt(rest, found.remarks));
  if (form.rest == Rest::power_of_two && !stored::is_left_out(rest.substr(0, 3))) {
    if (stored::crypt_digit(rest, 0) > 30) throw UsageError("its count of rounds is damaged");
    return with_rounds(std::uint64_t{1} << stored::crypt_digit(rest, 0));
  }
  if (form.rest == Rest::thousands) {
    if (rest.find('$') != 3 || !stored::is_hex(rest.substr(0, 3)))
      throw UsageError("its count of rounds is damaged");
    return with_rounds(1000 * std::stoull(std::string(rest.substr(0, 3)), nullptr, 16));
  }
  return found;
}

}  // namespace

std::optional<Stored> read_legacy(std::string_view string) {
  for (const LegacyForm& form : legacy_forms) {
    if (stored::take_start(string, form.start)) return read_rest(form, string);
  }
  return {};
}

std::optional<Stored> read_digest(std::string_view word) {
  if (word.size() == 41 && word.starts_with('*') && stored::is_hex(word.substr(1)))
    return legacy("mysql41", false);
  // Its salt is the user's name.
  if (word.size() == 35 && word.starts_with("md5") && stored::is_hex(word.substr(3)))
    return legacy("md5", true);
  if (word.size() < 32 || word.size() % 8 != 0 || !stored::is_hex(word)) return {};
  Stored found = legacy(word.size() == 32    ? "md5"
                        : word.size() == 40  ? "sha1"
                        : word.size() == 64  ? "sha256"
                        : word.size() == 128 ? "sha512"
                                             : "bare hex, which names no scheme",
                        false);
  found.remarks.is_bare = true;
  return found;
}

std::optional<Stored> read_pwdump(std::string_view line) {
  if (line.find(":::") == std::string_view::npos) return {};
  const StoredParts fields = stored::parts_of(line, ':');
  if (fields.size() != 7 || !stored::is_digits(fields[1]) || fields[3].size() != 32 ||
      !stored::is_hex(fields[3]))
    return {};
  return legacy("ntlm", false);
}

bool has_rounds(std::string_view legacy_scheme) {
  return std::ranges::any_of(legacy_forms, [&](const LegacyForm& form) {
    return form.scheme == legacy_scheme && form.rest == Rest::rounds;
  });
}

}  // namespace gpubench
