// RFC 9106, section 3. Version 16 differs in its number, and in overwriting each old block.
#include <bit>

#include "cpu/engine.hpp"
#include "cpu/primitives.hpp"
#include "schemes/argon2/params.hpp"

namespace gpubench::cpu {
namespace {

using Word = std::uint64_t;
using Block = std::array<Word, 128>;

Block operator^(Block x, const Block& y) {
  for (std::size_t i = 0; i < 128; ++i) x[i] ^= y[i];
  return x;
}

void gb(Word& a, Word& b, Word& c, Word& d) {
  const auto add = [](Word x, Word y) { return x + y + 2 * (x & 0xffffffffU) * (y & 0xffffffffU); };
  a = add(a, b), d = std::rotr(d ^ a, 32), c = add(c, d), b = std::rotr(b ^ c, 24);
  a = add(a, b), d = std::rotr(d ^ a, 16), c = add(c, d), b = std::rotr(b ^ c, 63);
}

// On eight registers of two words, `stride` words apart.
void permute(Word* first, std::size_t stride) {
  const auto v = [&](std::size_t i) -> Word& { return first[i / 2 * stride + i % 2]; };
  for (std::size_t i = 0; i < 4; ++i) gb(v(i), v(4 + i), v(8 + i), v(12 + i));
  gb(v(0), v(5), v(10), v(15));
  gb(v(1), v(6), v(11), v(12));
  gb(v(2), v(7), v(8), v(13));
  gb(v(3), v(4), v(9), v(14));
}

Block compress(const Block& x, const Block& y) {
  const Block r = x ^ y;
  Block z = r;
  for (std::size_t row = 0; row < 8; ++row) permute(&z[16 * row], 2);
  for (std::size_t column = 0; column < 8; ++column) permute(&z[2 * column], 16);
  return z ^ r;
}

Bytes initial_hash(const Argon2Params& p, const Input& input) {
  Bytes m;
  for (const Word x : {p.lanes, p.outlen, p.mcost, p.tcost, p.version, static_cast<Word>(p.type)}) {
    append_le32(m, x);
  }
  for (const Bytes& field : {input.password, input.salt, input.secret, input.data}) {
    append_le32(m, field.size());
    append(m, field);
  }
  return blake2b(m, 64);
}

Block first_block(Bytes h0, Word column, Word lane) {
  append_le32(h0, column);
  append_le32(h0, lane);
  const Bytes bytes = blake2b_long(h0, 1024);
  Block block{};
  for (std::size_t i = 0; i < 1024; ++i) block[i / 8] |= Word{bytes[i]} << (8 * (i % 8));
  return block;
}

void fill_segment(const Argon2Params& p, std::vector<Block>& B, Word pass, Word slice, Word lane,
                  Observer& seen) {
  const Word q = B.size() / p.lanes;
  const Word length = q / 4;
  const bool independent =
      p.type == Argon2Type::i || (p.type == Argon2Type::id && pass == 0 && slice < 2);
  Block addresses{};
  for (Word i = 0; i < length; ++i) {
    if (independent && i % 128 == 0) {
      const Block z{pass, lane, slice, B.size(), p.tcost, static_cast<Word>(p.type), i / 128 + 1};
      addresses = compress({}, compress({}, z));
    }
    const Word j = slice * length + i;
    if (pass == 0 && j < 2) continue;
    const Word before = lane * q + (j + q - 1) % q;
    const Block& previous = B[before];
    const Word j12 = independent ? addresses[i % 128] : previous[0];
    const Word j1 = j12 & 0xffffffffU;
    const Word l = pass == 0 && slice == 0 ? lane : (j12 >> 32U) % p.lanes;

    Word size = (pass == 0 ? slice : 3) * length;
    if (l == lane) size += i;
    if (l == lane || i == 0) size -= 1;
    const Word zz = size - 1 - (size * (j1 * j1 >> 32U) >> 32U);
    const Word z = ((pass == 0 ? 0 : (slice + 1) * length) + zz) % q;
    const Addresses kind = independent ? Addresses::fixed : Addresses::from_data;
    if (p.version == 16) {
      seen.step(lane, {before, l * q + z}, {lane * q + j}, kind);
      B[lane * q + j] = compress(previous, B[l * q + z]);
    } else {
      seen.step(lane, {before, l * q + z, lane * q + j}, {lane * q + j}, kind);
      // In the first pass the old block is still zero.
      B[lane * q + j] = B[lane * q + j] ^ compress(previous, B[l * q + z]);
    }
  }
}

}  // namespace

Bytes argon2_reference(const Params& params, const Input& input, Observer& seen) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  const Word q = p.mcost / (4 * p.lanes) * 4;
  std::vector<Block> B(p.lanes * q);
  const Bytes h0 = initial_hash(p, input);
  seen.begin({.block_bytes = sizeof(Block), .in_place = true});
  for (Word lane = 0; lane < p.lanes; ++lane) {
    for (const Word column : {0U, 1U}) {
      seen.step(lane, {}, {lane * q + column}, Addresses::fixed);
      B[lane * q + column] = first_block(h0, column, lane);
    }
  }
  for (Word pass = 0; pass < p.tcost; ++pass) {
    for (Word slice = 0; slice < 4; ++slice) {
      for (Word lane = 0; lane < p.lanes; ++lane) fill_segment(p, B, pass, slice, lane, seen);
    }
  }
  Block last{};
  for (Word lane = 0; lane < p.lanes; ++lane) last = last ^ B[lane * q + q - 1];
  Bytes c(1024);
  for (std::size_t i = 0; i < 1024; ++i)
    c[i] = static_cast<std::uint8_t>(last[i / 8] >> (8 * (i % 8)));
  return blake2b_long(c, p.outlen);
}

}  // namespace gpubench::cpu
