#pragma once

#include <array>
#include <bit>

#include "cpu/primitives.hpp"

// The parts of scrypt's reference that its attack in reduced memory and yescrypt use too.
namespace gpubench::cpu::plain_scrypt {

using Salsa = std::array<std::uint32_t, 16>;

inline Salsa operator^(Salsa x, const Salsa& y) {
  for (std::size_t i = 0; i < 16; ++i) x[i] ^= y[i];
  return x;
}

inline Salsa salsa20(const Salsa& in, int rounds) {
  Salsa x = in;
  const auto quarter = [&](std::size_t a, std::size_t b, std::size_t c, std::size_t d) {
    x[b] ^= std::rotl(x[a] + x[d], 7);
    x[c] ^= std::rotl(x[b] + x[a], 9);
    x[d] ^= std::rotl(x[c] + x[b], 13);
    x[a] ^= std::rotl(x[d] + x[c], 18);
  };
  for (int round = 0; round < rounds; round += 2) {
    quarter(0, 4, 8, 12), quarter(5, 9, 13, 1), quarter(10, 14, 2, 6), quarter(15, 3, 7, 11);
    quarter(0, 1, 2, 3), quarter(5, 6, 7, 4), quarter(10, 11, 8, 9), quarter(15, 12, 13, 14);
  }
  for (std::size_t i = 0; i < 16; ++i) x[i] += in[i];
  return x;
}

// With one iteration.
inline Bytes pbkdf2(const Bytes& password, const Bytes& salt, std::size_t length) {
  Bytes out;
  for (std::uint64_t i = 1; out.size() < length; ++i) {
    Bytes message = salt;
    append_be32(message, i);
    append(out, hmac_sha256(password, message));
  }
  out.resize(length);
  return out;
}

}  // namespace gpubench::cpu::plain_scrypt
