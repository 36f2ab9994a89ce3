#include "schemes/kdbx.hpp"

#include <numeric>

#include "core/error.hpp"

namespace gpubench {
namespace {

std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw UsageError("this KeePass header is cut short or damaged");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::uint64_t little_endian(std::string_view bytes) {
  return std::accumulate(bytes.rbegin(), bytes.rend(), std::uint64_t{0},
                         [](std::uint64_t sum, unsigned char byte) { return 256 * sum + byte; });
}

std::string_view take_sized(std::string_view& bytes) {
  return take_bytes(bytes, little_endian(take_bytes(bytes, 4)));
}

Stored aes_kdf() { return {.kind = Stored::Kind::cost_unknown, .scheme = "KeePass's AES-KDF"}; }

// A version, and then a type, a name and a value for each entry.
Stored read_kdf_parameters(std::string_view bytes) {
  std::map<std::string_view, std::string_view> entries;
  for (take_bytes(bytes, 2); little_endian(take_bytes(bytes, 1)) != 0;) {
    const std::string_view name = take_sized(bytes);
    entries[name] = take_sized(bytes);
  }
  const std::string id = to_hex(to_bytes(entries["$UUID"]));
  const bool is_hybrid = id == "9e298b1956db4773b23dfc3ec6f0a1e6";
  if (!is_hybrid && id != "ef636ddf8c29444b91f7a9a403e30a0c") return aes_kdf();
  const auto count = [&](const char* name, std::uint64_t unit = 1) {
    return std::to_string(little_endian(entries[name]) / unit);
  };
  return {.scheme = is_hybrid ? "argon2id" : "argon2d",
          .settings = {{"mcost", count("M", 1024)},
                       {"tcost", count("I")},
                       {"threads", count("P")},
                       {"argon2_version", count("V")}}};
}

}  // namespace

std::optional<Stored> read_kdbx(std::string_view bytes) {
  constexpr std::uint64_t kdf_field = 11;
  if (!bytes.starts_with("\x03\xd9\xa2\x9a")) return {};
  const bool is_second_format = take_bytes(bytes, 8)[4] == '\x67';
  const std::uint64_t version = little_endian(take_bytes(bytes, 4)) >> 16U;
  if (!is_second_format || version < 4) return aes_kdf();
  while (const std::uint64_t field = little_endian(take_bytes(bytes, 1))) {
    const std::string_view value = take_sized(bytes);
    if (field == kdf_field) return read_kdf_parameters(value);
  }
  throw UsageError("this KeePass header names no key derivation");
}

}  // namespace gpubench
