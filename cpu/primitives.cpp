#include "cpu/primitives.hpp"

#include <blake2.h>
#include <endian.h>
#include <sodium.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace gpubench::cpu {
namespace {

// Until this has run, libsodium uses none of its vector code.
void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw DeviceError("libsodium did not start");
}

// The libraries refuse a null pointer even with a length of 0.
const std::uint8_t* address_of(ByteView bytes) {
  static constexpr std::uint8_t nothing = 0;
  return bytes.empty() ? &nothing : bytes.data();
}

EightWords swapped(EightWords words) {
  for (std::uint32_t& word : words) word = htobe32(word);
  return words;
}

}  // namespace

Bytes blake2b(ByteView message, std::size_t length) {
  start_sodium();
  Bytes digest(length);
  crypto_generichash_blake2b(digest.data(), length, address_of(message), message.size(), nullptr,
                             0);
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

void library_scrypt(const Input& input, std::uint64_t n, std::uint64_t r, std::uint64_t p,
                    std::span<std::uint8_t> output) {
  start_sodium();
  if (crypto_pwhash_scryptsalsa208sha256_ll(
          address_of(input.password), input.password.size(), address_of(input.salt),
          input.salt.size(), n, static_cast<std::uint32_t>(r), static_cast<std::uint32_t>(p),
          output.data(), output.size()) != 0) {
    throw DeviceError(std::string("libsodium's scrypt failed: ") + std::strerror(errno));
  }
}

}  // namespace gpubench::cpu
