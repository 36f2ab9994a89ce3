#pragma once

#include <bit>

#include "cpu/instruction_sets.hpp"

namespace gpubench::cpu {
namespace {

constexpr Isa compiled_isa = Isa::portable;

static_assert(std::endian::native == std::endian::little, "the fast paths need little-endian");

// Four 64-bit words in the compiler's own vectors, for any processor. It shows what every
// instruction set's row must offer.
struct IsaRow {
  using Woven = IsaRow;  // the row for Lyra2, which may hold its words in another order
  using Pair = std::uint64_t __attribute__((vector_size(16), may_alias));
  using Quad = std::uint32_t __attribute__((vector_size(16)));
  static constexpr std::size_t interleave = interleave_of(compiled_isa);
  Pair low;
  Pair high;

  // The upper two words are zero.
  static IsaRow load_half(const std::uint64_t* p) {
    return {*reinterpret_cast<const Pair*>(p), Pair{}};
  }
  static IsaRow load_halves(const std::uint64_t* p, const std::uint64_t* q) {
    return {load_half(p).low, load_half(q).low};
  }
  static IsaRow load(const std::uint64_t* p) { return load_halves(p, p + 2); }
  void store_half(std::uint64_t* p) const { *reinterpret_cast<Pair*>(p) = low; }
  void store_halves(std::uint64_t* p, std::uint64_t* q) const {
    store_half(p);
    IsaRow{high, low}.store_half(q);
  }
  void store(std::uint64_t* p) const { store_halves(p, p + 2); }

  [[nodiscard]] IsaRow reordered() const { return *this; }

  friend IsaRow operator+(IsaRow x, IsaRow y) { return {x.low + y.low, x.high + y.high}; }
  friend IsaRow operator^(IsaRow x, IsaRow y) { return {x.low ^ y.low, x.high ^ y.high}; }
  // Of the low 32 bits of each word.
  friend IsaRow product(IsaRow x, IsaRow y) {
    constexpr std::uint64_t half = 0xffffffff;
    return {(x.low & half) * (y.low & half), (x.high & half) * (y.high & half)};
  }
  // The upper half of x, then the lower half of y.
  friend IsaRow straddle(IsaRow x, IsaRow y) { return {x.high, y.low}; }

  // Word 0 of x, then the other three of y.
  friend IsaRow first_from(IsaRow x, IsaRow y) { return {Pair{x.low[0], y.low[1]}, y.high}; }

  // These two see the row as eight 32-bit words. The rotation is left by 8.
  friend IsaRow add_halves(IsaRow x, IsaRow y) {
    return {Pair(Quad(x.low) + Quad(y.low)), Pair(Quad(x.high) + Quad(y.high))};
  }
  [[nodiscard]] IsaRow halves_rotated() const {
    return {Pair(Quad(low) << 8 | Quad(low) >> 24), Pair(Quad(high) << 8 | Quad(high) >> 24)};
  }

  template <int bits>
  [[nodiscard]] IsaRow rotated_right() const {
    return {low >> bits | low << (64 - bits), high >> bits | high << (64 - bits)};
  }
  // Word i becomes word (i + places) mod 4.
  template <unsigned places>
  [[nodiscard]] IsaRow shifted() const {
    const IsaRow by_one{Pair{low[1], high[0]}, Pair{high[1], low[0]}};
    if constexpr (places == 1) return by_one;
    return places == 2 ? straddle(*this, *this) : straddle(by_one, by_one);
  }
  // Word 0 or 2.
  template <unsigned index>
  [[nodiscard]] std::uint64_t word() const {
    return index == 0 ? low[0] : high[0];
  }
};

}  // namespace

}  // namespace gpubench::cpu
