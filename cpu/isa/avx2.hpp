#pragma once

#include "cpu/instruction_sets.hpp"
#include "cpu/isa/row256.hpp"

namespace gpubench::cpu {
namespace {

constexpr Isa compiled_isa = Isa::avx2;

struct ShuffleRotation {
  template <int bits>
  static __m256i right(__m256i x) {
    if constexpr (bits == 32) return _mm256_shuffle_epi32(x, 0xb1);
    if constexpr (bits == 63) {
      return _mm256_or_si256(_mm256_srli_epi64(x, 63), _mm256_add_epi64(x, x));
    }
    if constexpr (bits == 1)
      return _mm256_or_si256(_mm256_srli_epi64(x, 1), _mm256_slli_epi64(x, 63));
    constexpr long long order = bits == 24 ? 0x0201000706050403 : 0x0100070605040302;
    constexpr long long upper = order + 0x0808080808080808;
    return _mm256_shuffle_epi8(x, _mm256_setr_epi64x(order, upper, order, upper));
  }
};

using IsaRow = Row256<ShuffleRotation>;

}  // namespace

}  // namespace gpubench::cpu
