#pragma once

#include <cstddef>
#include <cstdint>

// Where the processor lacks AVX-512, the tests bring its intrinsics from SIMDe.
#ifndef SIMDE_ENABLE_NATIVE_ALIASES
#include <immintrin.h>
#endif

#include "cpu/instruction_sets.hpp"

namespace gpubench::cpu {

// Four words in one 256-bit register. AVX2 and AVX-512 differ in how they rotate, and in the
// number of registers and the three-input logic, which the compiler sees to.
//
// A woven row holds its words in the order 0, 2, 1, 3, in the register and in Lyra2's matrix. Words
// two apart then share a 128-bit half, so the column choices and `straddle` cross no halves.
template <class Rotation, bool woven = false>
struct Row256 {
  using Woven = Row256<Rotation, true>;
  static constexpr std::size_t interleave = max_interleave;
  __m256i v;

  static Row256 load(const std::uint64_t* p) {
    return {_mm256_loadu_si256(reinterpret_cast<const __m256i*>(p))};
  }
  static Row256 load_half(const std::uint64_t* p) {
    return Row256{_mm256_zextsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(p)))}
        .reordered();
  }
  void store(std::uint64_t* p) const { _mm256_storeu_si256(reinterpret_cast<__m256i*>(p), v); }
  void store_half(std::uint64_t* p) const {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(p), _mm256_castsi256_si128(reordered().v));
  }
  // From the plain order to this row's, and back.
  [[nodiscard]] Row256 reordered() const { return {woven ? _mm256_permute4x64_epi64(v, 0xd8) : v}; }

  static Row256 load_halves(const std::uint64_t* p, const std::uint64_t* q) {
    return {_mm256_inserti128_si256(load_half(p).v,
                                    _mm_loadu_si128(reinterpret_cast<const __m128i*>(q)), 1)};
  }
  void store_halves(std::uint64_t* p, std::uint64_t* q) const {
    store_half(p);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(q), _mm256_extracti128_si256(v, 1));
  }

  friend Row256 add_halves(Row256 x, Row256 y) { return {_mm256_add_epi32(x.v, y.v)}; }
  [[nodiscard]] Row256 halves_rotated() const {
    constexpr long long order = 0x0605040702010003;
    constexpr long long upper = order + 0x0808080808080808;
    return {_mm256_shuffle_epi8(v, _mm256_setr_epi64x(order, upper, order, upper))};
  }

  friend Row256 operator+(Row256 x, Row256 y) { return {_mm256_add_epi64(x.v, y.v)}; }
  friend Row256 operator^(Row256 x, Row256 y) { return {_mm256_xor_si256(x.v, y.v)}; }
  friend Row256 product(Row256 x, Row256 y) { return {_mm256_mul_epu32(x.v, y.v)}; }
  // What product(x + x, y) lacks of 2 * product(x, y): the share of the bit that the doubling
  // drops.
  friend Row256 lost_product(Row256 x, Row256 y) {
    return {_mm256_slli_epi64(_mm256_and_si256(_mm256_srai_epi32(x.v, 31), y.v), 32)};
  }
  friend Row256 first_from(Row256 x, Row256 y) { return {_mm256_blend_epi32(y.v, x.v, 0x03)}; }
  friend Row256 straddle(Row256 x, Row256 y) {
    return {woven ? _mm256_alignr_epi8(y.v, x.v, 8) : _mm256_permute2x128_si256(x.v, y.v, 0x21)};
  }

  template <int bits>
  [[nodiscard]] Row256 rotated_right() const {
    return {Rotation::template right<bits>(v)};
  }
  template <unsigned places>
  [[nodiscard]] Row256 shifted() const {
    if constexpr (places == 1) return {_mm256_permute4x64_epi64(v, woven ? 0x1e : 0x39)};
    if constexpr (places == 3) return {_mm256_permute4x64_epi64(v, woven ? 0x4b : 0x93)};
    return straddle(*this, *this);
  }
  template <unsigned index>
  [[nodiscard]] std::uint64_t word() const {
    return static_cast<std::uint64_t>(
        _mm_cvtsi128_si64(_mm256_castsi256_si128(index == 0 ? v : shifted<2>().v)));
  }
};

}  // namespace gpubench::cpu
