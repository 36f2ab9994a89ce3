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
Settings read_passlib(Parts parts, StoredRemarks& remarks) {
  judge_salt(part(parts, 3), part(parts, 4), remarks);
  Settings settings = named_numbers(
      part(parts, 2), {{"ln", "mcost"}, {"r", "blocks"}, {"p", "threads"}}, "ln, r and p");
  // Ory Kratos writes N itself there.
  if (const std::uint64_t ln = std::stoull(settings["mcost"]); ln < 64)
    settings["mcost"] = power_of_two(ln);
  settings["outlen"] = hash_length(from(parts, 3), Encoded::base64, 32);
  return settings;
}

// $7$, a letter for log2 N, five each for r and p with the lowest first, then SALT$HASH.
Settings read_crypt(Parts parts, StoredRemarks& remarks) {
  const std::string_view costs_and_salt = part(parts, 2);
  judge_salt(costs_and_salt.substr(std::min<std::size_t>(costs_and_salt.size(), 11)),
             part(parts, 3), remarks);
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
Settings read_spring(Parts parts, StoredRemarks& remarks) {
  judge_salt(parts[2], part(parts, 3), remarks);
  const std::uint64_t packed = std::stoull(std::string(parts[1]), nullptr, 16);
  return settings_of(power_of_two(packed >> 16U), std::to_string(packed >> 8U & 0xffU),
                     std::to_string(packed & 0xffU),
                     hash_length(from(parts, 2), Encoded::base64, 32));
}

// N$R$P$SALT$HEX, with the costs in hex.
Settings read_ruby(Parts parts, StoredRemarks& remarks) {
  judge_salt(parts[3], part(parts, 4), remarks);
  const auto cost = [&](std::size_t at) {
    return std::to_string(std::stoull(std::string(parts[at]), nullptr, 16));
  };
  return settings_of(cost(0), cost(1), cost(2), hash_length(from(parts, 3), Encoded::hex, 32));
}

// $9$SALT$HASH
Settings read_cisco(Parts parts, StoredRemarks& remarks) {
  judge_salt(parts[2], part(parts, 3), remarks);
  return settings_of("16384", "1", "1", hash_length(from(parts, 2), Encoded::base64, 32));
}

// scrypt$N$SALT$R$P$HASH
Settings read_django(Parts parts, StoredRemarks& remarks) {
  if (parts.size() < 5)
    throw UsageError("it needs r and p after the salt, as in scrypt$16384$...$8$5$...");
  judge_salt(parts[2], part(parts, 5), remarks);
  return settings_of(parts[1], parts[3], parts[4],
                     hash_length(from(parts, 4), Encoded::base64, 64));
}

// Werkzeug's scrypt:N:R:P$SALT$HEX, or hashcat's SCRYPT:N:R:P:SALT:HASH.
Settings read_with_colons(Parts parts, StoredRemarks& remarks) {
  const StoredParts head = parts_of(parts[0], ':');
  const bool is_werkzeug = head[0] == "scrypt";
  // Only a shadow file's dates may follow.
  const Parts after = from(head, is_werkzeug ? 4 : 6);
  if ((!is_werkzeug && parts.size() > 1) || !std::ranges::all_of(after, [](std::string_view field) {
        return field.empty() || is_digits(field);
      }))
    throw UsageError("it has too many fields");
  const StoredParts colons{part(head, 4), part(head, 5)};
  const Parts salt_and_hash = is_werkzeug ? from(parts, 1) : Parts(colons);
  judge_salt(part(salt_and_hash, 0), part(salt_and_hash, 1), remarks);
  return settings_of(head[1], part(head, 2), part(head, 3),
                     is_werkzeug ? hash_length(salt_and_hash, Encoded::hex, 64)
                                 : hash_length(salt_and_hash, Encoded::base64, 32));
}

}  // namespace

std::optional<Settings> scrypt::read_stored(const Scheme& /*scheme*/, const StoredParts& parts,
                                            StoredRemarks& remarks) {
  const std::string_view head = parts[0];
  const std::string_view id = head.empty() ? part(parts, 1) : "";
  if (id == "scrypt") return read_passlib(parts, remarks);
  // Mosquitto's $7$ goes on with a count, and Juniper's $9$ has no hash.
  if (id == "7" && (part(parts, 2).size() > 10 || !is_digits(part(parts, 2))))
    return read_crypt(parts, remarks);
  if (id == "9" && (parts.size() > 3 || part(parts, 2) == "...")) return read_cisco(parts, remarks);
  if (parts.size() > 3 && std::all_of(parts.begin(), parts.begin() + 3, [](std::string_view cost) {
        return cost.size() <= 8 && is_hex(cost);
      }))
    return read_ruby(parts, remarks);
  if ((id.size() == 5 || id.size() == 6) && is_hex(id) && parts.size() > 2)
    return read_spring(parts, remarks);
  if (head == "scrypt" && parts.size() > 1) return read_django(parts, remarks);
  if ((head.starts_with("scrypt:") || head.starts_with("SCRYPT:")) && is_digits(head.substr(7, 1)))
    return read_with_colons(parts, remarks);
  return {};
}

}  // namespace gpubench
