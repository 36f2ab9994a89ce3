// RFC 8018, section 5.2, over RFC 2104. SHA-2 is libsodium's, and SHA-1 is from FIPS 180-4.
#include <sodium.h>

#include <algorithm>
#include <bit>

#include "cpu/engine.hpp"
#include "cpu/primitives.hpp"
#include "schemes/pbkdf2/params.hpp"

namespace gpubench::cpu {
namespace {

Bytes sha1(Bytes message) {
  const std::uint64_t bits = 8 * message.size();
  message.push_back(0x80);
  while (message.size() % 64 != 56) message.push_back(0);
  append_be32(message, bits >> 32U);
  append_be32(message, bits & 0xffffffffU);

  std::array<std::uint32_t, 5> h{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  for (std::size_t at = 0; at < message.size(); at += 64) {
    std::array<std::uint32_t, 80> w{};
    for (std::size_t i = 0; i < 64; ++i) w[i / 4] = w[i / 4] << 8U | message[at + i];
    for (std::size_t t = 16; t < 80; ++t)
      w[t] = std::rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
    auto v = h;
    for (std::size_t t = 0; t < 80; ++t) {
      const auto [a, b, c, d, e] = v;
      const std::uint32_t f_and_k = t < 20   ? ((b & c) ^ (~b & d)) + 0x5a827999
                                    : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                                    : t < 60 ? ((b & c) ^ (b & d) ^ (c & d)) + 0x8f1bbcdc
                                             : (b ^ c ^ d) + 0xca62c1d6;
      v = {std::rotl(a, 5) + f_and_k + e + w[t], a, std::rotl(b, 30), c, d};
    }
    for (std::size_t i = 0; i < 5; ++i) h[i] += v[i];
  }
  Bytes digest;
  for (const std::uint32_t word : h) append_be32(digest, word);
  return digest;
}

Bytes digest_of(const Pbkdf2Params& p, const Bytes& message) {
  if (p.sha == Sha::sha1) return sha1(message);
  Bytes digest(p.digest_bytes());
  const auto sha2 = p.sha == Sha::sha256 ? crypto_hash_sha256 : crypto_hash_sha512;
  sha2(digest.data(), address_of(message), message.size());
  return digest;
}

Bytes hmac(const Pbkdf2Params& p, Bytes key, Bytes message) {
  const std::size_t block_bytes = p.sha == Sha::sha512 ? 128 : 64;
  if (key.size() > block_bytes) key = digest_of(p, key);
  key.resize(block_bytes);
  for (const unsigned pad : {0x36U, 0x5cU}) {
    Bytes padded = key;
    for (std::uint8_t& byte : padded) byte = static_cast<std::uint8_t>(byte ^ pad);
    append(padded, message);
    message = digest_of(p, padded);
  }
  return message;
}

}  // namespace

Bytes pbkdf2_reference(const Params& params, const Input& input, Observer& /*seen*/) {
  const auto& p = dynamic_cast<const Pbkdf2Params&>(params);
  Bytes output;
  for (std::uint64_t block = 1; output.size() < p.outlen; ++block) {
    Bytes u = input.salt;
    append_be32(u, block);
    Bytes t(p.digest_bytes());
    for (std::uint64_t i = 0; i < p.iterations; ++i) {
      u = hmac(p, input.password, u);
      std::ranges::transform(t, u, t.begin(), std::bit_xor{});
    }
    append(output, t);
  }
  output.resize(p.outlen);
  return output;
}

}  // namespace gpubench::cpu
