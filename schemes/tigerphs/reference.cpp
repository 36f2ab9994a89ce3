// Cox's paper (2014), or his portable code where they differ (waywardgeek/twocats e038e31).
#include "schemes/tigerphs/reference.hpp"

#include <algorithm>
#include <bit>

#include "cpu/engine.hpp"
#include "cpu/primitives.hpp"
#include "schemes/tigerphs/params.hpp"

namespace gpubench::cpu {
namespace {

using Word32 = std::uint32_t;
using Count = std::uint64_t;

Count hi(Count x) { return x >> 32U; }

class Level {
 public:
  Level(const TigerParams& params, Count m) : p(params) {
    const Count W = Count{256} << m;
    const Count P = p.threads;
    if (W >= (P << 20U)) {
      Q = P, B = 4096, N = 4 * (W / (16384 * P));
    } else if (W >= 4096 * P) {
      Q = P, N = 256;
      while (256 * P * 2 * B <= W) B *= 2;
    } else if (W >= 4096) {
      Q = W / 4096, N = 256;
    } else {
      N = W / 16;
    }
    memory.resize(Q * N * B);
  }

  Bytes run(const Bytes& h, Count F, Observer& seen) {
    EightWords K = big_endian_words(hmac_sha256({}, h));
    std::vector<EightWords> S(Q);
    seen.begin({.block_bytes = B * sizeof(Word32), .state_bytes = sizeof(EightWords)});
    for (Word32 q = 0; q < Q; ++q) {
      seen.step(q, {}, {q * N}, Addresses::fixed);
      S[q] = blake2s_words(K, q);
      for (Word32 i = 0; i < B / 8; ++i)
        std::ranges::copy(blake2s_words(S[q], i), X(q, 0) + Count{8} * i);
    }
    for (Count slice = 0; slice < 4; ++slice) {
      const Count D = slice * N / 4;
      for (Count q = 0; q < Q; ++q) {
        for (Count i = std::max<Count>(D, 1); i < D + N / 4; ++i) {
          const Count j =
              slice < F ? plain_tiger::sliding_reverse(i) : plain_tiger::distance_cubed(i, S[q][0]);
          const Count other = (slice < F ? i : S[q][1]) % Q;
          const Count owner = j < D ? other : q;
          seen.step(q, {q * N + i - 1, owner * N + j}, {q * N + i},
                    slice < F ? Addresses::fixed : Addresses::from_data);
          const EightWords f = S[q];
          Word32 z = 1;
          for (Count repetition = 0; repetition < Count{1} << p.tcost; ++repetition) {
            plain_tiger::mix({f.data(), p.multiplies}, z, S[q], X(q, i - 1), X(owner, j),
                             slice < F ? B : 16, {X(q, i), B});
          }
          S[q] = blake2s_words(S[q], z);
        }
      }
    }
    seen.end(
        {reinterpret_cast<const std::uint8_t*>(memory.data()), memory.size() * sizeof(Word32)});
    for (Count q = 0; q < Q; ++q) {
      for (Count w = 0; w < 8; ++w) K[w] += X(q, N - 1)[B - 8 + w];
    }
    return hkdf_expand(big_endian_bytes(K), {}, p.outlen);
  }

 private:
  Word32* X(Count q, Count i) { return &memory[(q * N + i) * B]; }

  const TigerParams& p;
  Count Q = 1;
  Count N = 0;
  Count B = 16;
  std::vector<Word32> memory;
};

Bytes derive(const TigerParams& p, const Bytes& key, const Bytes& x) {
  return hkdf_expand(hmac_sha256(key, x), to_bytes("TigerPHS"), p.outlen);
}

Bytes wrap(const TigerParams& p, const Bytes& x) { return derive(p, {}, x); }

Bytes client(const TigerParams& p, const Input& input, Observer& seen) {
  Bytes x;
  append_be32(x, p.outlen);
  append_be32(x, input.password.size());
  append(x, input.password);
  append_be32(x, input.data.size());
  append(x, input.data);
  for (const Count byte : {p.start_mcost, p.tcost, p.multiplies, p.threads}) {
    x.push_back(static_cast<std::uint8_t>(byte));
  }
  Bytes h = derive(p, input.salt, x);
  for (Count m = 0; m + 7 <= p.start_mcost; ++m) h = wrap(p, Level(p, m).run(h, 4, seen));
  for (Count m = p.start_mcost; m < p.mcost; ++m) h = wrap(p, Level(p, m).run(h, 2, seen));
  return Level(p, p.mcost).run(h, 2, seen);
}

}  // namespace

void plain_tiger::mix(std::span<const Word32> f, Word32& z, EightWords& S, const Word32* A,
                      const Word32* R, Count C, std::span<Word32> Y) {
  for (Count c = 0; c < Y.size() / C; ++c) {
    Word32 y = R[c * C];
    const Count a = C * (y % (Y.size() / C));
    for (Count g = 0; g < C; g += 8) {
      for (const Word32 factor : f) {
        const Count product = Count{z} * (factor | 1U);
        z = static_cast<Word32>(product) ^ y;
        y += static_cast<Word32>(hi(product));
      }
      for (Count w = 0; w < 8; ++w) {
        S[w] = std::rotl((S[w] + A[a + g + w]) ^ R[c * C + g + w], 8);
        Y[c * C + g + w] = S[w];
      }
    }
  }
}

std::uint64_t plain_tiger::sliding_reverse(std::uint64_t i) {
  const Count power = std::bit_floor(i);
  Count j = 0;
  for (Count bit = 1; bit < power; bit *= 2) j = 2 * j + ((i & bit) != 0 ? 1 : 0);
  return j + power < i ? j + power : j;
}

std::uint64_t plain_tiger::distance_cubed(std::uint64_t i, std::uint64_t u) {
  return i - 1 - hi((i - 1) * hi(u * hi(u * u)));
}

Bytes tigerphs_reference(const Params& params, const Input& input, Observer& seen) {
  const auto& p = dynamic_cast<const TigerParams&>(params);
  if (p.part == TigerPart::whole) return wrap(p, client(p, input, seen));
  if (p.part == TigerPart::client) return client(p, input, seen);
  if (p.part == TigerPart::server) return wrap(p, input.prior);
  Bytes h = input.prior;
  for (Count m = p.from_mcost + 1; m <= p.mcost; ++m) h = wrap(p, Level(p, m).run(h, 2, seen));
  return h;
}

}  // namespace gpubench::cpu
