#include "cpu/primitives.hpp"

#include <blake2.h>
#include <endian.h>
#include <sodium.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace gpubench::cpu {
namespace {

EightWords swapped(EightWords words) {
  for (std::uint32_t& word : words) word = htobe32(word);
  return words;
}

}  // namespace

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw DeviceError("libsodium did not start");
}

const std::uint8_t* address_of(ByteView bytes) {
  static constexpr std::uint8_t nothing = 0;
  return bytes.empty() ? &nothing : bytes.data();
}

Bytes blake2b(ByteView message, std::size_t length) {
  start_sodium();
  Bytes digest(length);
  crypto_generichash_blake2b(digest.data(), length, address_of(message), message.size(), nullptr,
                             0);
  return digest;
}

Bytes sha256(ByteView message) {
  Bytes digest(crypto_hash_sha256_BYTES);
  crypto_hash_sha256(digest.data(), address_of(message), message.size());
  return digest;
}

Bytes hmac_sha256(ByteView key, ByteView message) {
  crypto_auth_hmacsha256_state state;
  Bytes tag(crypto_auth_hmacsha256_BYTES);
  crypto_auth_hmacsha256_init(&state, address_of(key), key.size());
  crypto_auth_hmacsha256_update(&state, address_of(message), message.size());
  crypto_auth_hmacsha256_final(&state, tag.data());
  return tag;
}

Bytes hkdf_expand(ByteView key, ByteView info, std::size_t length) {
  Bytes output;
  Bytes block;
  for (std::uint8_t counter = 1; output.size() < length; ++counter) {
    append(block, info);
    block.push_back(counter);
    block = hmac_sha256(key, block);
    append(output, block);
  }
  output.resize(length);
  return output;
}

Bytes blake2b_long(ByteView message, std::size_t length) {
  Bytes v;
  append_le32(v, length);
  append(v, message);
  Bytes output;
  while (length - output.size() > 64) {
    v = blake2b(v, 64);
    append(output, ByteView(v).first(32));
  }
  append(output, blake2b(v, length - output.size()));
  return output;
}

EightWords blake2s_words(const EightWords& message, std::uint32_t key) {
  const EightWords in = swapped(message);
  const std::uint32_t key_bytes = htobe32(key);
  EightWords out{};
  blake2s(reinterpret_cast<std::uint8_t*>(out.data()), in.data(), &key_bytes, sizeof out, sizeof in,
          sizeof key_bytes);
  return swapped(out);
}

EightWords big_endian_words(ByteView bytes) {
  EightWords words{};
  std::memcpy(words.data(), bytes.data(), sizeof words);
  return swapped(words);
}

Bytes big_endian_bytes(const EightWords& words) {
  Bytes bytes;
  for (const std::uint32_t word : words) append_be32(bytes, word);
  return bytes;
}

}  // namespace gpubench::cpu
