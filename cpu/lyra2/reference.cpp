// docs/lyra2.md.
#include "cpu/reference.hpp"

#include <array>
#include <bit>
#include <vector>

#include "core/lyra2.hpp"

namespace gpubench::cpu {
namespace {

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
  explicit Matrix(const Lyra2Params& p) : p_(p), words_(p.rows * p.columns * p.blocks) {}

  [[nodiscard]] Cell get(Word row, Word column) const {
    Cell cell;
    for (Word j = 0; j < p_.blocks; ++j) cell.w[j] = words_[index(row, column) + j];
    return cell;
  }
  void set(Word row, Word column, const Cell& cell) {
    for (Word j = 0; j < p_.blocks; ++j) words_[index(row, column) + j] = cell.w[j];
  }
  void update(Word row, Word column, const Cell& x) { set(row, column, get(row, column) ^ x); }

 private:
  [[nodiscard]] Word index(Word row, Word column) const {
    return (row * p_.columns + column) * p_.blocks;
  }

  const Lyra2Params& p_;
  std::vector<Word> words_;
};

class Duplex {
 public:
  std::array<Word, 16> s{};

  Duplex(const Lyra2Params& p, const Input& input, const std::vector<Word>& extra) : p_(p) {
    constexpr std::array<Word, 8> iv{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                     0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                     0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    for (std::size_t i = 0; i < 8; ++i) s[8 + i] = iv[i];
    Bytes m = input.password;
    m.insert(m.end(), input.salt.begin(), input.salt.end());
    std::vector<Word> numbers{p.outlen, input.password.size(), input.salt.size(), p.tcost, p.rows,
                              p.columns};
    for (const Word number : extra) numbers.push_back(number);
    for (const Word number : numbers) {
      for (Word i = 0; i < 4; ++i) m.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
    }
    m.push_back(0x80);
    while (m.size() % 64 != 0) m.push_back(0);
    m.back() ^= 0x01U;
    for (std::size_t block = 0; block < m.size(); block += 64) {
      for (std::size_t i = 0; i < 64; ++i) s[i / 8] ^= Word{m[block + i]} << (8 * (i % 8));
      full();
    }
  }

  [[nodiscard]] Cell rate() const { return rotated(0); }
  [[nodiscard]] Cell spun() const { return rotated(p_.spin()); }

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
  [[nodiscard]] Cell rotated(Word by) const {
    Cell cell;
    for (Word j = 0; j < p_.blocks; ++j) {
      cell.w[j] = s[j + by < p_.blocks ? j + by : j + by - p_.blocks];
    }
    return cell;
  }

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

  const Lyra2Params& p_;
};

// Which earlier row setup revisits.
struct Walk {
  Word old = 1, last_old = 0, window = 2, stride = 1, root = 2;
  bool positive = true;

  void advance(bool draft) {
    last_old = old;
    old = (old + stride) % window;
    if (old != 0) return;
    const Word base = draft ? window : root;
    stride = positive ? base + 1 : base - 1;
    window *= 2;
    positive = !positive;
    if (!positive) root *= 2;
  }
};

class Lyra2 {
 public:
  explicit Lyra2(const Lyra2Params& params) : p(params), M(params), C(params.columns) {}

  Bytes with_one_lane(const Input& input) {
    const Word R = p.rows;
    const Word w = p.spin();
    Duplex h(p, input, {});
    first_rows(h, 0);

    Walk walk;
    for (Word r = 3; r < R; ++r) {
      fill(h, r, walk.old, walk.last_old);
      walk.advance(p.is_draft());
    }

    Word last_a = R - 1;
    Word last_b = walk.last_old;
    Word x = 0;
    for (Word n = 0; n < p.tcost * R; ++n) {
      const Word a = h.s[0] % R;
      const Word b = h.s[w] % R;
      for (Word c = 0; c < C; ++c) {
        x = h.s[2 * w] % C;
        h.duplex(M.get(a, c) + M.get(b, c) + M.get(last_a, x) + M.get(last_b, h.s[3 * w % 12] % C));
        M.update(a, c, h.rate());
        M.update(b, c, h.spun());
      }
      last_a = a;
      last_b = b;
    }
    return h.finish(M.get(last_a, p.is_draft() ? x : 0));
  }

  // The lanes run in lock step, a row at a time, which satisfies every barrier.
  Bytes with_lanes(const Input& input) {
    const Word S = p.rows / p.lanes;
    std::vector<Duplex> lanes;
    for (Word i = 0; i < p.lanes; ++i) {
      lanes.emplace_back(p, input, std::vector<Word>{p.lanes, i});
      first_rows(lanes[i], i * S);
    }

    Walk walk;
    for (Word r = 3, meet = 4, meetings = 0; r < S; ++r) {
      for (Word i = 0; i < p.lanes; ++i) {
        const Word j = (i + meetings) % p.lanes;
        fill(lanes[i], i * S + r, j * S + walk.old, j * S + walk.last_old);
      }
      walk.advance(false);
      if (r == meet) meet += walk.root / 2, ++meetings;
    }

    const Word H = S / 2;
    std::vector<Word> last(p.lanes, S - 1);
    for (Word n = 0, mine = 0, theirs = H, meet = walk.root; n < p.tcost * S; ++n) {
      for (Word i = 0; i < p.lanes; ++i) {
        Duplex& h = lanes[i];
        const Word a = mine + h.s[0] % H;
        const Word b = theirs + h.s[2] % H;
        const Word j = h.s[4] % p.lanes;
        for (Word c = 0; c < C; ++c) {
          h.duplex(M.get(i * S + a, c) + M.get(i * S + last[i], h.s[6] % C) + M.get(j * S + b, c));
          M.update(i * S + a, c, h.rate());
        }
        last[i] = a;
      }
      if (n == meet) meet += walk.root, std::swap(mine, theirs);
    }

    Bytes hash(p.outlen);
    for (Word i = 0; i < p.lanes; ++i) {
      const Bytes part = lanes[i].finish(M.get(i * S + last[i], 0));
      for (Word k = 0; k < p.outlen; ++k) hash[k] ^= part[k];
    }
    return hash;
  }

 private:
  void first_rows(Duplex& h, Word first) {
    for (Word c = 0; c < C; ++c) {
      M.set(first, C - 1 - c, h.rate());
      h.duplex(Cell{});
    }
    for (const Word r : {first + 1, first + 2}) {
      const bool revisits = p.is_draft() && r == 2;
      for (Word c = 0; c < C; ++c) {
        h.duplex(revisits ? M.get(0, c) + M.get(1, c) : M.get(r - 1, c));
        M.set(r, C - 1 - c, M.get(r - 1, c) ^ h.rate());
        if (revisits) M.update(0, c, h.spun());
      }
    }
  }

  void fill(Duplex& h, Word r, Word old, Word last_old) {
    for (Word c = 0; c < C; ++c) {
      h.duplex(M.get(old, c) + M.get(r - 1, c) + M.get(last_old, c));
      M.set(r, C - 1 - c, M.get(r - 1, c) ^ h.rate());
      M.update(old, c, h.spun());
    }
  }

  const Lyra2Params& p;
  Matrix M;
  Word C;
};

}  // namespace

Bytes lyra2_reference(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  return p.lanes == 1 ? Lyra2(p).with_one_lane(input) : Lyra2(p).with_lanes(input);
}

}  // namespace gpubench::cpu
