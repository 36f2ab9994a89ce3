// Peslyak, "yescrypt - a Password Hashing Competition submission", version 1.1 of the function.
#include <algorithm>
#include <bit>

#include "cpu/engine.hpp"
#include "schemes/scrypt_parts.hpp"
#include "schemes/yescrypt/params.hpp"

namespace gpubench::cpu {
namespace {

using namespace plain_scrypt;
using Block = std::vector<Salsa>;
using Pass = YescryptParams::Pass;

// pwxform sees 64 bytes as eight 64-bit words, made of Salsa20's words in the order 0, 5, 10, ...
using Wide = std::array<std::uint64_t, 8>;

Wide widened(const Salsa& part) {
  Wide wide{};
  for (std::size_t i = 0; i < 16; ++i) wide[i / 2] |= std::uint64_t{part[5 * i % 16]} << i % 2 * 32;
  return wide;
}

Salsa narrowed(const Wide& wide) {
  Salsa part{};
  for (std::size_t i = 0; i < 16; ++i) {
    part[5 * i % 16] = static_cast<std::uint32_t>(wide[i / 2] >> i % 2 * 32);
  }
  return part;
}

Bytes bytes_of(std::span<const Salsa> parts) {
  Bytes bytes;
  for (const Salsa& part : parts) {
    for (const std::uint32_t word : part) append_le32(bytes, word);
  }
  return bytes;
}

class Lane {
 public:
  // The S-boxes are what scrypt with r = 1 would store, starting from the first 128 bytes.
  explicit Lane(ByteView first) : x(first.size() / 64) {
    for (std::size_t k = 0; k < first.size(); ++k) {
      x[k / 64][k / 4 % 16] |= std::uint32_t{first[k]} << (8 * (k % 4));
    }
    for (auto* box : {&s2_, &s1_, &s0_}) {
      while (box->size() < box_words) {
        for (const Salsa& part : {x[0], x[1]}) {
          std::ranges::copy(widened(part), std::back_inserter(*box));
        }
        x[0] = salsa20(x[0] ^ x[1], 8);
        x[1] = salsa20(x[1] ^ x[0], 8);
      }
    }
  }

  [[nodiscard]] std::uint64_t integerify() const { return x.back()[0]; }

  void take_in(const Block& other) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = x[i] ^ other[i];
  }

  void block_mix() {
    Salsa running = x.back();
    for (Salsa& part : x) part = running = narrowed(pwxform(widened(running ^ part)));
    x.back() = salsa20(x.back(), 2);
  }

  Block x;

 private:
  static constexpr std::size_t box_words = YescryptParams::box_bytes / 3 / 8;

  Wide pwxform(Wide words) {
    for (int round = 0; round < 6; ++round) {
      for (std::size_t pair = 0; pair < words.size(); pair += 2) {
        const std::size_t at0 = (words[pair] >> 4U) % 256 * 2;
        const std::size_t at1 = (words[pair] >> 36U) % 256 * 2;
        for (std::size_t k = 0; k < 2; ++k) {
          std::uint64_t& word = words[pair + k];
          word = ((word >> 32U) * (word & 0xffffffffU) + s0_[at0 + k]) ^ s1_[at1 + k];
          if (round != 0 && round != 5) s2_[written_++ % box_words] = word;
        }
      }
    }
    std::swap(s0_, s1_);
    std::swap(s0_, s2_);
    return words;
  }

  std::vector<std::uint64_t> s0_, s1_, s2_;
  std::uint64_t written_ = 0;
};

// Step i of filling a lane's own blocks, and then of rewriting them. To the observer, the x of lane
// l is block N + l.
void step_alone(const Pass& pass, std::vector<Lane>& lanes, std::uint64_t l, std::uint64_t i,
                std::vector<Block>& v, Observer& seen) {
  Lane& lane = lanes[l];
  const std::uint64_t x = pass.blocks + l;
  const std::uint64_t start = l * pass.share;
  const std::uint64_t own = l + 1 < lanes.size() ? pass.share : pass.last_share;
  if (i >= own + pass.rewrites) return;
  const std::uint64_t next = i + 1 < own ? start + i + 1 : x;
  if (i == 0) seen.step(l, {}, {start}, Addresses::fixed);
  if (i < own) v[start + i] = lane.x;
  if (i < 2) {
    seen.step(l, {start + i}, {next}, Addresses::fixed);
  } else if (i < own) {
    const std::uint64_t window = std::bit_floor(i);
    const std::uint64_t j = start + i - window + lane.integerify() % window;
    seen.step(l, {start + i, j}, {next}, Addresses::from_data);
    lane.take_in(v[j]);
  } else {
    const std::uint64_t j = start + lane.integerify() % std::bit_floor(own);
    seen.step(l, {x, j}, {x, j}, Addresses::from_data);
    lane.take_in(v[j]);
    v[j] = lane.x;
  }
  lane.block_mix();
}

// The lanes take turns, as an attacker would run them side by side.
void mix(const Pass& pass, std::vector<Lane>& lanes, Observer& seen) {
  std::vector<Block> v(pass.blocks);
  for (std::uint64_t i = 0; i < pass.last_share + pass.rewrites; ++i) {
    for (std::uint64_t l = 0; l < lanes.size(); ++l) step_alone(pass, lanes, l, i, v, seen);
  }
  for (std::uint64_t i = 0; i < pass.reads; ++i) {
    for (std::uint64_t l = 0; l < lanes.size(); ++l) {
      const std::uint64_t j = lanes[l].integerify() % pass.blocks;
      seen.step(l, {pass.blocks + l, j}, {pass.blocks + l}, Addresses::from_data);
      lanes[l].take_in(v[j]);
      lanes[l].block_mix();
    }
  }
}

Bytes derive(const YescryptParams& p, const Pass& pass, const Input& input, Observer& seen) {
  const Bytes label = to_bytes(pass.is_prehash ? "yescrypt-prehash" : "yescrypt");
  const Bytes b = pbkdf2(hmac_sha256(label, input.password), input.salt, p.p * p.block_bytes());
  std::vector<Lane> lanes;
  lanes.reserve(p.p);
  for (std::uint64_t l = 0; l < p.p; ++l) {
    lanes.emplace_back(ByteView(b).subspan(l * p.block_bytes(), p.block_bytes()));
  }
  const Bytes key = hmac_sha256(bytes_of({&lanes[0].x.back(), 1}), ByteView(b).first(32));
  seen.begin(
      {.block_bytes = p.block_bytes(), .state_bytes = YescryptParams::box_bytes, .writes = 2});
  mix(pass, lanes, seen);
  Bytes mixed;
  for (const Lane& lane : lanes) append(mixed, bytes_of(lane.x));
  return pbkdf2(key, mixed, p.output_bytes());
}

}  // namespace

Bytes yescrypt_reference(const Params& params, const Input& input, Observer& seen) {
  const auto& p = dynamic_cast<const YescryptParams&>(params);
  Input next = input;
  for (const Pass& pass : p.passes()) next.password = derive(p, pass, next, seen);
  return sha256(hmac_sha256(next.password, to_bytes("Client Key")));
}

}  // namespace gpubench::cpu
