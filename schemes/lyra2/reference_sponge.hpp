#pragma once

#include <array>
#include <bit>
#include <vector>

#include "schemes/lyra2/params.hpp"

// The reference's sponge and matrix, which version 1 and the attack in reduced memory use too.
namespace gpubench::cpu::plain_lyra2 {

using Word = std::uint64_t;

// Words past the cell's width stay zero.
struct Cell {
  std::array<Word, 12> w{};

  friend Cell operator+(Cell x, const Cell& y) {
    for (std::size_t j = 0; j < 12; ++j) x.w[j] += y.w[j];
    return x;
  }
  friend Cell operator^(Cell x, const Cell& y) {
    for (std::size_t j = 0; j < 12; ++j) x.w[j] ^= y.w[j];
    return x;
  }
};

class Matrix {
 public:
  explicit Matrix(const Lyra2Shape& p) : p_(p), words_(p.rows * p.columns * p.blocks) {}

  [[nodiscard]] Cell get(Word row, Word column) const {
    Cell cell;
    for (Word j = 0; j < p_.blocks; ++j) cell.w[j] = words_[index(row, column) + j];
    return cell;
  }
  void set(Word row, Word column, const Cell& cell) {
    for (Word j = 0; j < p_.blocks; ++j) words_[index(row, column) + j] = cell.w[j];
  }
  void update(Word row, Word column, const Cell& x) { set(row, column, get(row, column) ^ x); }
  [[nodiscard]] ByteView bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(words_.data()), words_.size() * sizeof(Word)};
  }

 private:
  [[nodiscard]] Word index(Word row, Word column) const {
    return (row * p_.columns + column) * p_.blocks;
  }

  const Lyra2Shape& p_;
  std::vector<Word> words_;
};

// The password, the salt, the six parameters and any more numbers, padded to whole blocks.
inline Bytes padded(const Lyra2Shape& p, const Input& input, const std::vector<Word>& extra,
                    Word number_bytes) {
  Bytes m = input.password;
  m.insert(m.end(), input.salt.begin(), input.salt.end());
  std::vector<Word> numbers{p.outlen, input.password.size(), input.salt.size(), p.tcost, p.rows,
                            p.columns};
  for (const Word number : extra) numbers.push_back(number);
  for (const Word number : numbers) {
    for (Word i = 0; i < number_bytes; ++i)
      m.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
  }
  m.push_back(0x80);
  while (m.size() % 64 != 0) m.push_back(0);
  m.back() ^= 0x01U;
  return m;
}

class Duplex {
 public:
  std::array<Word, 16> s{};

  Duplex(const Lyra2Shape& p, const Input& input, const std::vector<Word>& extra)
      : Duplex(p, padded(p, input, extra, 4)) {}
  Duplex(const Lyra2Shape& p, const Bytes& m) : p_(p) {
    constexpr std::array<Word, 8> iv{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                     0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                     0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    for (std::size_t i = 0; i < 8; ++i) s[8 + i] = iv[i];
    for (std::size_t block = 0; block < m.size(); block += 64) {
      for (std::size_t i = 0; i < 64; ++i) s[i / 8] ^= Word{m[block + i]} << (8 * (i % 8));
      full();
    }
  }

  [[nodiscard]] Cell rate() const { return rotated(0); }
  [[nodiscard]] Cell spun() const { return rotated(p_.spin()); }

  [[nodiscard]] Cell rotated(Word by) const {
    Cell cell;
    for (Word j = 0; j < p_.blocks; ++j) {
      cell.w[j] = s[j + by < p_.blocks ? j + by : j + by - p_.blocks];
    }
    return cell;
  }

  void duplex(const Cell& x) {
    for (Word j = 0; j < p_.blocks; ++j) s[j] ^= x.w[j];
    permute(p_.rounds);
  }

  Bytes finish(const Cell& cell) {
    for (Word j = 0; j < p_.blocks; ++j) s[j] ^= cell.w[j];
    Bytes out;
    while (out.size() < p_.outlen) {
      full();
      for (Word i = 0; i < 8 * p_.blocks; ++i) {
        out.push_back(static_cast<std::uint8_t>(s[i / 8] >> (8 * (i % 8))));
      }
    }
    out.resize(p_.outlen);
    return out;
  }

 private:
  [[nodiscard]] Word add(Word x, Word y) const {
    if (p_.sponge == Sponge::blake2b) return x + y;
    return x + y + 2 * (x & 0xffffffffU) * (y & 0xffffffffU);
  }

  void mix(Word& a, Word& b, Word& c, Word& d) const {
    a = add(a, b), d = std::rotr(d ^ a, 32), c = add(c, d), b = std::rotr(b ^ c, 24);
    a = add(a, b), d = std::rotr(d ^ a, 16), c = add(c, d), b = std::rotr(b ^ c, 63);
  }

  void permute(Word rounds) {
    for (Word round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < 4; ++i) mix(s[i], s[4 + i], s[8 + i], s[12 + i]);
      if (p_.sponge == Sponge::half_round_blamka) {
        const auto before = s;
        for (std::size_t i = 0; i < 16; ++i) s[i] = before[i / 4 * 4 + (i + i / 4) % 4];
      } else {
        mix(s[0], s[5], s[10], s[15]);
        mix(s[1], s[6], s[11], s[12]);
        mix(s[2], s[7], s[8], s[13]);
        mix(s[3], s[4], s[9], s[14]);
      }
    }
  }

  void full() { permute(p_.sponge == Sponge::half_round_blamka ? 24 : 12); }

  const Lyra2Shape& p_;
};

}  // namespace gpubench::cpu::plain_lyra2
