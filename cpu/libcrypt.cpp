#include "cpu/libcrypt.hpp"

#include <crypt.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>

#include "core/arithmetic.hpp"
#include "core/error.hpp"

namespace gpubench::cpu {
namespace {

// Cuts a run of `from`-bit numbers into `count` of `to` bits, with zeros after its end.
Bytes regrouped(ByteView numbers, unsigned from, unsigned to, std::size_t count, bool high_first) {
  const auto place = [&](std::size_t bit, unsigned width) {
    return high_first ? width - 1 - bit % width : bit % width;
  };
  Bytes groups(count);
  for (std::size_t bit = 0; bit < std::min(numbers.size() * from, count * to); ++bit) {
    const unsigned value = unsigned{numbers[bit / from]} >> place(bit, from) & 1U;
    groups[bit / to] |= static_cast<std::uint8_t>(value << place(bit, to));
  }
  return groups;
}

Bytes hash_at_end(std::string_view stored, const CryptDigits& digits, std::size_t hash_bytes) {
  const std::size_t letters = std::min<std::size_t>(divide_up(8 * hash_bytes, 6), stored.size());
  return digits.decode(stored.substr(stored.size() - letters));
}

}  // namespace

std::string CryptDigits::encode(ByteView bytes) const {
  std::string text;
  for (const auto digit : regrouped(bytes, 8, 6, divide_up(8 * bytes.size(), 6), high_bits_first)) {
    text += alphabet[digit];
  }
  return text;
}

Bytes CryptDigits::decode(std::string_view text) const {
  Bytes digits;
  for (const char letter : text) digits.push_back(static_cast<std::uint8_t>(alphabet.find(letter)));
  return regrouped(digits, 6, 8, 6 * text.size() / 8, high_bits_first);
}

bool libcrypt_takes(ByteView password) {
  return password.size() < CRYPT_MAX_PASSPHRASE_SIZE && std::ranges::count(password, 0) == 0;
}

Bytes libcrypt_hash(ByteView password, const std::string& setting, const CryptDigits& digits,
                    std::size_t hash_bytes) {
  crypt_data scratch{};
  const std::string phrase(password.begin(), password.end());
  const char* stored = crypt_rn(phrase.c_str(), setting.c_str(), &scratch, sizeof scratch);
  if (stored == nullptr) {
    throw DeviceError(
        std::string("libcrypt lacks this scheme, or the memory for these parameters: ") +
        std::strerror(errno));
  }
  return hash_at_end(stored, digits, hash_bytes);
}

NativeCall libcrypt_call(const Bytes& password, const std::string& setting,
                         const CryptDigits& digits, std::size_t hash_bytes) {
  if (!libcrypt_takes(password)) {
    throw Unsupported("libcrypt takes only a password of under 512 bytes, with no zero byte");
  }
  static_assert(offsetof(crypt_data, output) == 0);
  return {"crypt_rn",
          {password, to_bytes(setting), NativeCall::Output{sizeof(crypt_data)}, sizeof(crypt_data)},
          NativeCall::Success::pointer,
          [=](const std::string& data) {
            return hash_at_end(data.substr(0, data.find('\0')), digits, hash_bytes);
          }};
}

}  // namespace gpubench::cpu
