// RFC 7914.
#include <algorithm>

#include "cpu/engine.hpp"
#include "schemes/scrypt/params.hpp"
#include "schemes/scrypt_parts.hpp"

namespace gpubench::cpu {
namespace {

using namespace plain_scrypt;
using Block = std::vector<Salsa>;

Block block_mix(const Block& b) {
  Block out(b.size());
  Salsa x = b.back();
  for (std::size_t i = 0; i < b.size(); ++i) {
    x = salsa20(x ^ b[i], 8);
    out[i / 2 + i % 2 * b.size() / 2] = x;
  }
  return out;
}

// To the observer, x is block n.
Block ro_mix(Block x, std::uint64_t n, Observer& seen) {
  Block v(n * x.size());
  seen.begin({.block_bytes = x.size() * sizeof(Salsa), .in_place = true});
  seen.step(0, {}, {0}, Addresses::fixed);
  for (std::uint64_t i = 0; i < n; ++i) {
    std::ranges::copy(x, &v[i * x.size()]);
    seen.step(0, {i}, {i + 1}, Addresses::fixed);
    x = block_mix(x);
  }
  for (std::uint64_t i = 0; i < n; ++i) {
    const std::uint64_t j = x.back()[0] % n;
    seen.step(0, {n, j}, {n}, Addresses::from_data);
    for (std::size_t k = 0; k < x.size(); ++k) x[k] = x[k] ^ v[j * x.size() + k];
    x = block_mix(x);
  }
  return x;
}

}  // namespace

Bytes scrypt_reference(const Params& params, const Input& input, Observer& seen) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  const Bytes b = pbkdf2(input.password, input.salt, p.p * 128 * p.r);
  Bytes mixed;
  for (std::uint64_t i = 0; i < p.p; ++i) {
    Block x(2 * p.r);
    for (std::size_t k = 0; k < 128 * p.r; ++k) {
      x[k / 64][k / 4 % 16] |= std::uint32_t{b[i * 128 * p.r + k]} << (8 * (k % 4));
    }
    for (const Salsa& part : ro_mix(x, p.n, seen)) {
      for (const std::uint32_t word : part) append_le32(mixed, word);
    }
  }
  return pbkdf2(input.password, mixed, p.outlen);
}

}  // namespace gpubench::cpu
