#pragma once

#include <string>

#include "core/library.hpp"

// The system's crypt(3), which takes and gives text.
namespace gpubench::cpu {

// How a scheme's strings spell bytes, in digits of six bits.
struct CryptDigits {
  std::string_view alphabet;
  bool high_bits_first;

  [[nodiscard]] std::string encode(ByteView bytes) const;
  [[nodiscard]] Bytes decode(std::string_view text) const;
};

// A password ends at its first zero byte there, and its length is limited.
bool libcrypt_takes(ByteView password);
// The last `hash_bytes` of the stored string. Throws a DeviceError if libcrypt refuses.
Bytes libcrypt_hash(ByteView password, const std::string& setting, const CryptDigits& digits,
                    std::size_t hash_bytes);
// The same, for a lib: device to make. Throws Unsupported unless `libcrypt_takes` the password.
NativeCall libcrypt_call(const Bytes& password, const std::string& setting,
                         const CryptDigits& digits, std::size_t hash_bytes);

}  // namespace gpubench::cpu
