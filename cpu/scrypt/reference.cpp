// RFC 7914.
#include "cpu/reference.hpp"

#include <algorithm>
#include <bit>

#include "core/scrypt.hpp"
#include "cpu/primitives.hpp"

namespace gpubench::cpu {
namespace {

using Salsa = std::array<std::uint32_t, 16>;
using Block = std::vector<Salsa>;

Salsa operator^(Salsa x, const Salsa& y) {
  for (std::size_t i = 0; i < 16; ++i) x[i] ^= y[i];
  return x;
}

Salsa salsa20_8(const Salsa& in) {
  Salsa x = in;
  const auto quarter = [&](std::size_t a, std::size_t b, std::size_t c, std::size_t d) {
    x[b] ^= std::rotl(x[a] + x[d], 7);
    x[c] ^= std::rotl(x[b] + x[a], 9);
    x[d] ^= std::rotl(x[c] + x[b], 13);
    x[a] ^= std::rotl(x[d] + x[c], 18);
  };
  for (int round = 0; round < 8; round += 2) {
    quarter(0, 4, 8, 12), quarter(5, 9, 13, 1), quarter(10, 14, 2, 6), quarter(15, 3, 7, 11);
    quarter(0, 1, 2, 3), quarter(5, 6, 7, 4), quarter(10, 11, 8, 9), quarter(15, 12, 13, 14);
  }
  for (std::size_t i = 0; i < 16; ++i) x[i] += in[i];
  return x;
}

Block block_mix(const Block& b) {
  Block out(b.size());
  Salsa x = b.back();
  for (std::size_t i = 0; i < b.size(); ++i) {
    x = salsa20_8(x ^ b[i]);
    out[i / 2 + i % 2 * b.size() / 2] = x;
  }
  return out;
}

Block ro_mix(Block x, std::uint64_t n) {
  Block v(n * x.size());
  for (std::uint64_t i = 0; i < n; ++i) {
    std::ranges::copy(x, &v[i * x.size()]);
    x = block_mix(x);
  }
  for (std::uint64_t i = 0; i < n; ++i) {
    const std::uint64_t j = x.back()[0] % n;
    for (std::size_t k = 0; k < x.size(); ++k) x[k] = x[k] ^ v[j * x.size() + k];
    x = block_mix(x);
  }
  return x;
}

// With one iteration.
Bytes pbkdf2(const Bytes& password, const Bytes& salt, std::size_t length) {
  Bytes out;
  for (std::uint64_t i = 1; out.size() < length; ++i) {
    Bytes message = salt;
    append_be32(message, i);
    append(out, hmac_sha256(password, message));
  }
  out.resize(length);
  return out;
}

}  // namespace

Bytes scrypt_reference(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  const Bytes b = pbkdf2(input.password, input.salt, p.p * 128 * p.r);
  Bytes mixed;
  for (std::uint64_t i = 0; i < p.p; ++i) {
    Block x(2 * p.r);
    for (std::size_t k = 0; k < 128 * p.r; ++k) {
      x[k / 64][k / 4 % 16] |= std::uint32_t{b[i * 128 * p.r + k]} << (8 * (k % 4));
    }
    for (const Salsa& part : ro_mix(x, p.n)) {
      for (const std::uint32_t word : part) append_le32(mixed, word);
    }
  }
  return pbkdf2(input.password, mixed, p.outlen);
}

}  // namespace gpubench::cpu
