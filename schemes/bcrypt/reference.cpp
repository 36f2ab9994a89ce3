// Provos and Mazières, "A Future-Adaptable Password Scheme", with the order of keys and the 72-byte
// limit of $2b$ strings.
#include <array>

#include "cpu/engine.hpp"
#include "schemes/bcrypt/params.hpp"
#include "schemes/bcrypt/pi.hpp"

namespace gpubench::cpu {
namespace {

using Block = std::array<std::uint32_t, 2>;

// Big-endian, from the bytes repeated without end.
std::uint32_t word_of(const Bytes& bytes, std::size_t index) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < 4; ++i) word = word << 8U | bytes[(4 * index + i) % bytes.size()];
  return word;
}

class Blowfish {
 public:
  [[nodiscard]] Block encrypt(Block block) const {
    auto [left, right] = block;
    for (std::size_t round = 0; round < 16; ++round) {
      left ^= state_[round];
      right ^= f(left);
      std::swap(left, right);
    }
    return {right ^ state_[17], left ^ state_[16]};
  }

  void expand_key(const Bytes& key, const Bytes& salt = Bytes(1)) {
    for (std::size_t i = 0; i < BcryptParams::subkeys; ++i) state_[i] ^= word_of(key, i);
    Block block{};
    for (std::size_t i = 0; i < state_.size(); i += 2) {
      block = encrypt({block[0] ^ word_of(salt, i), block[1] ^ word_of(salt, i + 1)});
      state_[i] = block[0];
      state_[i + 1] = block[1];
    }
  }

 private:
  [[nodiscard]] std::uint32_t f(std::uint32_t x) const {
    const auto box = [&](std::size_t which) {
      return state_[BcryptParams::subkeys + 256 * which + (x >> (24 - 8 * which) & 255U)];
    };
    return ((box(0) + box(1)) ^ box(2)) + box(3);
  }

  std::vector<std::uint32_t> state_ = bcrypt::pi_words();
};

}  // namespace

Bytes bcrypt_reference(const Params& params, const Input& input, Observer& /*seen*/) {
  const auto& p = dynamic_cast<const BcryptParams&>(params);
  Bytes key = input.password;
  key.push_back(0);
  Blowfish cipher;
  cipher.expand_key(key, input.salt);
  for (std::uint64_t i = 0; i < p.expansions(); ++i) {
    cipher.expand_key(i % 2 == 0 ? key : input.salt);
  }

  const Bytes text = to_bytes("OrpheanBeholderScryDoubt");
  Bytes hash;
  for (std::size_t i = 0; i < text.size() / 4; i += 2) {
    Block block{word_of(text, i), word_of(text, i + 1)};
    for (int times = 0; times < 64; ++times) block = cipher.encrypt(block);
    for (const std::uint32_t word : block) append_be32(hash, word);
  }
  hash.resize(p.output_bytes());
  return hash;
}

}  // namespace gpubench::cpu
