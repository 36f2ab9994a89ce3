#pragma once

#include <array>

#include "core/bytes.hpp"

// Standard hashes, from libsodium and libb2.
namespace gpubench::cpu {

using EightWords = std::array<std::uint32_t, 8>;

// Until this has run, libsodium uses none of its vector code.
void start_sodium();
// The libraries refuse a null pointer even with a length of 0.
const std::uint8_t* address_of(ByteView bytes);

// `length` is 1 to 64.
Bytes blake2b(ByteView message, std::size_t length);
Bytes sha256(ByteView message);
Bytes hmac_sha256(ByteView key, ByteView message);
// RFC 5869 with SHA-256.
Bytes hkdf_expand(ByteView key, ByteView info, std::size_t length);
// Argon2's H', for any length.
Bytes blake2b_long(ByteView message, std::size_t length);
// TigerPHS's G: keyed BLAKE2s, on big-endian words.
EightWords blake2s_words(const EightWords& message, std::uint32_t key);
EightWords big_endian_words(ByteView bytes);
Bytes big_endian_bytes(const EightWords& words);
}  // namespace gpubench::cpu
