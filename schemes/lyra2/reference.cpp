// IACR ePrint 2015/136, with one lane or several, and the 2014 draft as Gonçalves vectorised it.
#include <vector>

#include "cpu/engine.hpp"
#include "schemes/lyra2/reference_sponge.hpp"

namespace gpubench::cpu {
namespace {

using plain_lyra2::Cell;
using plain_lyra2::Duplex;
using plain_lyra2::Matrix;
using plain_lyra2::Word;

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
  Lyra2(const Lyra2Params& params, Observer& observer)
      : p(params), M(params), C(params.columns), seen(observer) {
    seen.begin({.block_bytes = p.row_bytes(), .state_bytes = sizeof(Duplex::s), .writes = 2});
  }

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
      seen.step(0, {a, b, last_a, last_b}, {a, b}, Addresses::from_data);
      for (Word c = 0; c < C; ++c) {
        x = h.s[2 * w] % C;
        h.duplex(M.get(a, c) + M.get(b, c) + M.get(last_a, x) + M.get(last_b, h.s[3 * w % 12] % C));
        M.update(a, c, h.rate());
        M.update(b, c, h.spun());
      }
      last_a = a;
      last_b = b;
    }
    seen.end(M.bytes());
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
        seen.step(i, {i * S + a, i * S + last[i], j * S + b}, {i * S + a}, Addresses::from_data);
        for (Word c = 0; c < C; ++c) {
          h.duplex(M.get(i * S + a, c) + M.get(i * S + last[i], h.s[6] % C) + M.get(j * S + b, c));
          M.update(i * S + a, c, h.rate());
        }
        last[i] = a;
      }
      if (n == meet) meet += walk.root, std::swap(mine, theirs);
    }

    seen.end(M.bytes());
    Bytes hash(p.outlen);
    for (Word i = 0; i < p.lanes; ++i) {
      const Bytes part = lanes[i].finish(M.get(i * S + last[i], 0));
      for (Word k = 0; k < p.outlen; ++k) hash[k] ^= part[k];
    }
    return hash;
  }

 private:
  [[nodiscard]] Word lane_of(Word row) const { return row / p.lane_rows(); }

  void first_rows(Duplex& h, Word first) {
    seen.step(lane_of(first), {}, {first}, Addresses::fixed);
    for (Word c = 0; c < C; ++c) {
      M.set(first, C - 1 - c, h.rate());
      h.duplex(Cell{});
    }
    for (const Word r : {first + 1, first + 2}) {
      const bool revisits = p.is_draft() && r == 2;
      if (revisits) seen.step(0, {1, 0}, {2, 0}, Addresses::fixed);
      if (!revisits) seen.step(lane_of(r), {r - 1}, {r}, Addresses::fixed);
      for (Word c = 0; c < C; ++c) {
        h.duplex(revisits ? M.get(0, c) + M.get(1, c) : M.get(r - 1, c));
        M.set(r, C - 1 - c, M.get(r - 1, c) ^ h.rate());
        if (revisits) M.update(0, c, h.spun());
      }
    }
  }

  void fill(Duplex& h, Word r, Word old, Word last_old) {
    seen.step(lane_of(r), {r - 1, old, last_old}, {r, old}, Addresses::fixed);
    for (Word c = 0; c < C; ++c) {
      h.duplex(M.get(old, c) + M.get(r - 1, c) + M.get(last_old, c));
      M.set(r, C - 1 - c, M.get(r - 1, c) ^ h.rate());
      M.update(old, c, h.spun());
    }
  }

  const Lyra2Params& p;
  Matrix M;
  Word C;
  Observer& seen;
};

}  // namespace

Bytes lyra2_reference(const Params& params, const Input& input, Observer& seen) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  Lyra2 lyra2(p, seen);
  return p.lanes == 1 ? lyra2.with_one_lane(input) : lyra2.with_lanes(input);
}

}  // namespace gpubench::cpu
