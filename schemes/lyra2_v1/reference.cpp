// As Vertcoin's C computes it (vertcoin-project/vertcoin-core efc96b7).
#include "cpu/engine.hpp"
#include "schemes/lyra2/reference_sponge.hpp"
#include "schemes/lyra2_v1/params.hpp"

namespace gpubench::cpu {
namespace {

using plain_lyra2::Word;
using Variant = Lyra2V1Params::Variant;

Bytes absorbed_blocks(const Lyra2V1Params& p, const Input& input) {
  Bytes message = plain_lyra2::padded(p.shape, input, {}, 8);
  const std::size_t blocks = message.size() / 64;
  const std::size_t advance = p.variant == Variant::re ? 512 : 64;
  message.resize(blocks * advance);
  Bytes absorbed;
  for (std::size_t block = 0; block < blocks; ++block)
    append(absorbed, ByteView(message).subspan(block * advance, 64));
  return absorbed;
}

}  // namespace

Bytes lyra2_v1_reference(const Params& params, const Input& input, Observer& seen) {
  const auto& p = dynamic_cast<const Lyra2V1Params&>(params);
  const Word R = p.shape.rows;
  const Word C = p.shape.columns;
  plain_lyra2::Matrix M(p.shape);
  plain_lyra2::Duplex h(p.shape, absorbed_blocks(p, input));
  seen.begin({.block_bytes = p.shape.row_bytes(), .state_bytes = sizeof h.s, .writes = 2});

  seen.step(0, {}, {0}, Addresses::fixed);
  for (Word c = 0; c < C; ++c) {
    M.set(0, C - 1 - c, h.rate());
    h.duplex({});
  }
  seen.step(0, {0}, {1}, Addresses::fixed);
  for (Word c = 0; c < C; ++c) {
    h.duplex(M.get(0, c));
    M.set(1, C - 1 - c, M.get(0, c) ^ h.rate());
  }
  bool positive = true;
  for (Word r = 2, old = 0, window = 2, stride = 1; r < R; ++r) {
    seen.step(0, {r - 1, old}, {r, old}, Addresses::fixed);
    for (Word c = 0; c < C; ++c) {
      h.duplex(M.get(r - 1, c) + M.get(old, c));
      M.set(r, C - 1 - c, M.get(r - 1, c) ^ h.rate());
      M.update(old, c, h.rotated(Lyra2V1Params::spin));
    }
    old = (old + stride) % window;
    if (old != 0) continue;
    stride = positive ? window + 1 : window - 1;
    window *= 2;
    positive = !positive;
  }

  Word a = 0;
  for (Word pass = 1, last = R - 1, row = 0, i = 0; pass <= p.shape.tcost; ++pass) {
    const Word step = pass % 2 == 1 ? R / 2 - 1 : ~Word{0};
    do {
      if (p.variant == Variant::rev3) i = h.s[i] % 16;
      a = h.s[i] % R;
      seen.step(0, {row, a, last}, {row, a}, Addresses::from_data);
      for (Word c = 0; c < C; ++c) {
        h.duplex(M.get(last, c) + M.get(a, c));
        M.update(row, c, h.rate());
        M.update(a, c, h.rotated(Lyra2V1Params::spin));
      }
      last = row;
      row = (row + step) % R;
    } while (row != 0);
  }
  return h.finish(M.get(a, 0));
}

}  // namespace gpubench::cpu
