#include "schemes/scrypt/scheme.hpp"
#include "schemes/stored_parts.hpp"

namespace gpubench {
namespace {

using namespace stored;

Settings settings_of(std::string_view n, std::string_view r, std::string_view p,
                     std::string outlen) {
  return {{"mcost", number(n, "N")},
          {"blocks", number(r, "r")},
          {"threads", number(p, "p")},
          {"outlen", std::move(outlen)}};
}

// $scrypt$ln=LOG2N,r=R,p=P$SALT$HASH
Settings read_passlib(Parts parts) {
  Settings settings = named_numbers(
      part(parts, 2), {{"ln", "mcost"}, {"r", "blocks"}, {"p", "threads"}}, "ln, r and p");
  settings["mcost"] = power_of_two(std::stoull(settings["mcost"]));
  settings["outlen"] = hash_length(from(parts, 3), Encoded::base64, 32);
  return settings;
}

// $7$, a letter for log2 N, five each for r and p with the lowest first, then SALT$HASH.
Settings read_crypt(Parts parts) {
  const auto five_letters = [&](std::size_t first) {
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < 5; ++at)
      value |= crypt_digit(part(parts, 2), first + at) << (6 * at);
    return std::to_string(value);
  };
  return settings_of(power_of_two(crypt_digit(part(parts, 2), 0)), five_letters(1), five_letters(6),
                     hash_length(from(parts, 2), Encoded::base64, 32));
}

// $HEX$SALT$HASH, where HEX is log2 N << 16 | r << 8 | p.
Settings read_spring(Parts parts) {
  const std::uint64_t packed = std::stoull(std::string(parts[1]), nullptr, 16);
  return settings_of(power_of_two(packed >> 16U), std::to_string(packed >> 8U & 0xffU),
                     std::to_string(packed & 0xffU),
                     hash_length(from(parts, 2), Encoded::base64, 32));
}

// scrypt$N$SALT$R$P$HASH
Settings read_django(Parts parts) {
  if (parts.size() < 5)
    throw UsageError("it needs r and p after the salt, as in scrypt$16384$...$8$5$...");
  return settings_of(parts[1], parts[3], parts[4],
                     hash_length(from(parts, 4), Encoded::base64, 64));
}

// Werkzeug's scrypt:N:R:P$SALT$HEX, or hashcat's SCRYPT:N:R:P:SALT:HASH.
Settings read_with_colons(Parts parts) {
  const StoredParts head = parts_of(parts[0], ':');
  const Parts salt_and_hash = from(head, 4);
  return settings_of(
      head[1], part(head, 2), part(head, 3),
      head[0] == "scrypt"
          ? hash_length(from(parts, 1), Encoded::hex, 64)
          : hash_length(salt_and_hash.first(std::min<std::size_t>(salt_and_hash.size(), 2)),
                        Encoded::base64, 32));
}

}  // namespace

std::optional<Settings> scrypt::read_stored(const Scheme& /*scheme*/, const StoredParts& parts) {
  const std::string_view head = parts[0];
  const std::string_view id = head.empty() ? part(parts, 1) : "";
  if (id == "scrypt") return read_passlib(parts);
  if (id == "7") return read_crypt(parts);
  if ((id.size() == 5 || id.size() == 6) && is_hex(id) && parts.size() > 2)
    return read_spring(parts);
  if (head == "scrypt" && parts.size() > 1) return read_django(parts);
  if ((head.starts_with("scrypt:") || head.starts_with("SCRYPT:")) && is_digits(head.substr(7, 1)))
    return read_with_colons(parts);
  return {};
}

}  // namespace gpubench
