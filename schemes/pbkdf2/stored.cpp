#include <array>

#include "schemes/pbkdf2/scheme.hpp"
#include "schemes/stored_parts.hpp"

namespace gpubench {
namespace {

using namespace stored;

struct StoredDigest {
  std::string_view name;
  std::uint64_t bytes;
};

// In the order of ASP.NET's numbers for them.
constexpr std::array<StoredDigest, 3> stored_digests{
    {{"sha1", 20}, {"sha256", 32}, {"sha512", 64}}};

std::uint64_t word_at(const Bytes& bytes, std::size_t first) {
  std::uint64_t value = 0;
  for (std::size_t at = first; at < first + 4; ++at) value = 256 * value + bytes[at];
  return value;
}

// ASP.NET Identity's bytes in base64. Version 2 is a zero, the salt and the hash. Version 3 is a
// one, then the digest, the iterations and the salt's length as big-endian words, the salt and the
// hash.
std::optional<Settings> read_identity(std::string_view text, const StoredDigest& digest,
                                      StoredRemarks& remarks) {
  if (text.size() == 68 && text.starts_with('A') && text.ends_with("==") && digest.name == "sha1") {
    if (const auto bytes = from_base64(text); bytes && bytes->front() == 0)
      return Settings{{"tcost", "1000"}, {"outlen", "32"}};
  }
  if (!text.starts_with("AQAAAA")) return {};
  constexpr std::size_t header_bytes = 13;
  const bool is_whole = !is_left_out(text);
  const std::optional<Bytes> bytes = from_base64(is_whole ? text : text.substr(0, 12));
  if (!bytes || bytes->size() < (is_whole ? header_bytes : 9))
    throw UsageError(
        "it is not whole base64; keep its first 12 letters, and write ... for the rest");
  const auto word = [&](std::size_t first) { return word_at(*bytes, first); };
  if (word(1) >= stored_digests.size())
    throw UsageError("its digest is none of SHA-1, SHA-256 and SHA-512");
  if (stored_digests.at(word(1)).name != digest.name) return {};
  if (is_whole && bytes->size() < header_bytes + word(9) + 16) throw UsageError("it is cut short");
  if (is_whole && word(9) < 4) remarks.flaw = "a salt of under 4 bytes";
  return Settings{
      {"tcost", std::to_string(word(5))},
      {"outlen", std::to_string(is_whole ? bytes->size() - header_bytes - word(9) : 32)}};
}

struct StoredForm {
  std::string_view start;  // in which % stands for the digest's name
  std::string_view
      layout;  // the iterations, salt, hash, a second key, or salt and hash as one blob
  std::string_view digest{};  // where the start does not name it
  Encoded encoded = Encoded::base64;
  std::string_view iterations{};  // where the layout has none
  std::uint64_t hash_bytes = 0;   // where they are not the digest's
};

constexpr auto stored_forms = std::to_array<StoredForm>({
    {"pbkdf2_%$", "i$s$h"},                              // Django
    {"pbkdf2:%:", "i$s$h", "", Encoded::hex},            // Werkzeug
    {"$pbkdf2-%$i=", "i$s$h"},                           // the PHC format
    {"$pbkdf2-%$", "i$s$h"},                             // passlib
    {"$pbkdf2$", "i$s$h", "sha1"},                       // passlib
    {"PBKDF2$%$", "i$s$h"},                              // mosquitto-auth-plug
    {"$7$", "i$s$h", "sha512"},                          // Mosquitto
    {"$8$", "s$h", "sha256", Encoded::base64, "20000"},  // Cisco
    {"grub.pbkdf2.%.", "i.s.h", "", Encoded::hex},
    {"SCRAM-SHA-256$", "i:s$h:k", "sha256"},                   // PostgreSQL
    {"{SCRAM-SHA-256}", "i,s,h,k", "sha256"},                  // Dovecot
    {"{SCRAM-SHA-1}", "i,s,h,k", "sha1"},                      // Dovecot
    {"{PBKDF2}$1$", "s$i$h", "sha1", Encoded::hex},            // Dovecot
    {"{PBKDF2}", "i$s$h", "sha1"},                             // OpenLDAP
    {"{PBKDF2-%}", "i$s$h"},                                   // OpenLDAP
    {"{PBKDF2-HMAC-%}", "i:b"},                                // OpenDJ
    {"{PKCS5S2}", "b", "sha1", Encoded::base64, "10000", 32},  // Atlassian
    {"{PBKDF2_%}", "b", "", Encoded::base64, "", 256},         // 389 Directory Server
});

// What follows the form's start, if the text has that.
std::optional<std::string_view> after_start(const StoredForm& form, std::string_view digest,
                                            std::string_view text) {
  const std::size_t mark = std::min(form.start.find('%'), form.start.size());
  const bool is_of_form = mark < form.start.size()
                              ? take_start(text, form.start.substr(0, mark)) &&
                                    take_start(text, digest) &&
                                    take_start(text, form.start.substr(mark + 1))
                              : form.digest == digest && take_start(text, form.start);
  return is_of_form ? std::optional(text) : std::nullopt;
}

// With no count before it, a blob starts with one, as a big-endian word.
Settings read_blob(std::string_view text, std::string iterations, std::uint64_t hash_bytes) {
  constexpr std::size_t least_salt_bytes = 8;
  const bool is_whole = !is_left_out(text);
  const Bytes bytes = from_base64(is_whole ? text : text.substr(0, 8)).value_or(Bytes{});
  if (is_whole && bytes.size() < least_salt_bytes + hash_bytes)
    throw UsageError("it is cut short, or is not whole base64");
  if (iterations.empty() && bytes.size() >= 4) iterations = std::to_string(word_at(bytes, 0));
  return {{"tcost", number(iterations, "count of iterations")},
          {"outlen", std::to_string(hash_bytes)}};
}

Settings read_form(const StoredForm& form, const StoredDigest& digest, std::string_view text,
                   StoredRemarks& remarks) {
  std::map<char, std::string_view> fields{{'i', form.iterations}};
  for (std::size_t at = 0; at < form.layout.size(); at += 2) {
    const bool is_last =
        at + 1 == form.layout.size() || text.find_first_not_of('.') == std::string_view::npos;
    const std::size_t end = is_last ? std::string_view::npos : text.find(form.layout[at + 1]);
    fields[form.layout[at]] = text.substr(0, end);
    if (end == std::string_view::npos) break;
    text.remove_prefix(end + 1);
  }
  // The PHC format's l is the length of the hash, which shows it too.
  const StoredParts counts = parts_of(fields['i'], ',');
  const bool has_length = counts.size() == 2 && counts[1].starts_with("l=");
  const std::string_view count = has_length ? counts[0] : fields['i'];
  const std::uint64_t usual = has_length             ? std::stoull(number(counts[1].substr(2), "l"))
                              : form.hash_bytes != 0 ? form.hash_bytes
                                                     : digest.bytes;
  if (form.layout.ends_with('b')) {
    if (form.layout.starts_with('i')) std::ignore = number(count, "count of iterations");
    return read_blob(fields['b'], std::string(count), usual);
  }
  StoredParts salt_and_hash = fields.contains('h') ? parts_of(fields['h'], '$') : StoredParts{};
  salt_and_hash.insert(salt_and_hash.begin(), fields['s']);
  judge_salt(fields['s'], part(salt_and_hash, 1), remarks);
  if (!is_left_out(fields['k']) && !from_base64(fields['k']))
    throw UsageError("its second key is not whole base64");
  return {{"tcost", number(count, "count of iterations")},
          {"outlen", hash_length(salt_and_hash, form.encoded, usual)}};
}

}  // namespace

std::optional<Settings> pbkdf2::read_stored(const Scheme& scheme, const StoredParts& parts,
                                            StoredRemarks& remarks) {
  const StoredDigest& digest = *std::ranges::find_if(
      stored_digests, [&](const StoredDigest& known) { return scheme.name.ends_with(known.name); });
  const std::string_view text = whole(parts);
  // Spring's label is in lower case, and its string holds no parameters.
  if (text.starts_with("{pbkdf2")) return {};
  for (const StoredForm& form : stored_forms) {
    if (const auto rest = after_start(form, digest.name, text))
      return read_form(form, digest, *rest, remarks);
  }
  return parts.size() == 1 && text.find(':') == std::string_view::npos
             ? read_identity(text, digest, remarks)
             : std::nullopt;
}

}  // namespace gpubench
