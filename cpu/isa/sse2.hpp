#pragma once

#include <emmintrin.h>

#include "cpu/instruction_sets.hpp"

namespace gpubench::cpu {
namespace {

constexpr Isa compiled_isa = Isa::sse2;

template <int bits>
__m128i rotate_right(__m128i x) {
  if constexpr (bits == 32) return _mm_shuffle_epi32(x, 0xb1);
  if constexpr (bits == 16) return _mm_shufflehi_epi16(_mm_shufflelo_epi16(x, 0x39), 0x39);
  if constexpr (bits == 63) return _mm_or_si128(_mm_srli_epi64(x, 63), _mm_add_epi64(x, x));
  return _mm_or_si128(_mm_srli_epi64(x, bits), _mm_slli_epi64(x, 64 - bits));
}

// The upper word of x, then the lower word of y.
__m128i bridge(__m128i x, __m128i y) {
  return _mm_castpd_si128(_mm_shuffle_pd(_mm_castsi128_pd(x), _mm_castsi128_pd(y), 1));
}

struct IsaRow {
  using Woven = IsaRow;
  static constexpr std::size_t interleave = interleave_of(compiled_isa);
  __m128i low;
  __m128i high;

  static IsaRow load_half(const std::uint64_t* p) {
    return {_mm_load_si128(reinterpret_cast<const __m128i*>(p)), _mm_setzero_si128()};
  }
  static IsaRow load_halves(const std::uint64_t* p, const std::uint64_t* q) {
    return {load_half(p).low, load_half(q).low};
  }
  static IsaRow load(const std::uint64_t* p) { return load_halves(p, p + 2); }
  void store_half(std::uint64_t* p) const { _mm_store_si128(reinterpret_cast<__m128i*>(p), low); }
  void store_halves(std::uint64_t* p, std::uint64_t* q) const {
    store_half(p);
    IsaRow{high, low}.store_half(q);
  }
  void store(std::uint64_t* p) const { store_halves(p, p + 2); }

  [[nodiscard]] IsaRow reordered() const { return *this; }

  friend IsaRow operator+(IsaRow x, IsaRow y) {
    return {_mm_add_epi64(x.low, y.low), _mm_add_epi64(x.high, y.high)};
  }
  friend IsaRow operator^(IsaRow x, IsaRow y) {
    return {_mm_xor_si128(x.low, y.low), _mm_xor_si128(x.high, y.high)};
  }
  friend IsaRow product(IsaRow x, IsaRow y) {
    return {_mm_mul_epu32(x.low, y.low), _mm_mul_epu32(x.high, y.high)};
  }
  friend IsaRow straddle(IsaRow x, IsaRow y) { return {x.high, y.low}; }
  friend IsaRow first_from(IsaRow x, IsaRow y) {
    return {_mm_castpd_si128(_mm_move_sd(_mm_castsi128_pd(y.low), _mm_castsi128_pd(x.low))),
            y.high};
  }
  friend IsaRow add_halves(IsaRow x, IsaRow y) {
    return {_mm_add_epi32(x.low, y.low), _mm_add_epi32(x.high, y.high)};
  }
  [[nodiscard]] IsaRow halves_rotated() const {
    const auto rotate = [](__m128i x) {
      return _mm_or_si128(_mm_slli_epi32(x, 8), _mm_srli_epi32(x, 24));
    };
    return {rotate(low), rotate(high)};
  }

  template <int bits>
  [[nodiscard]] IsaRow rotated_right() const {
    return {rotate_right<bits>(low), rotate_right<bits>(high)};
  }
  template <unsigned places>
  [[nodiscard]] IsaRow shifted() const {
    if constexpr (places == 1) return {bridge(low, high), bridge(high, low)};
    if constexpr (places == 3) return {bridge(high, low), bridge(low, high)};
    return {high, low};
  }
  template <unsigned index>
  [[nodiscard]] std::uint64_t word() const {
    return static_cast<std::uint64_t>(_mm_cvtsi128_si64(index == 0 ? low : high));
  }
};

}  // namespace

}  // namespace gpubench::cpu
