#pragma once

#include <bit>
#include <cstdint>

#include "cpu/blake2_round.hpp"
#include "schemes/lyra2/loops.hpp"

namespace gpubench::cpu {

// A matrix cell of `blocks` words. With 10, the upper half of z is neither loaded nor stored.
template <class Row, std::uint64_t blocks>
struct Cell {
  Row x, y, z;

  // Far enough to cover a trip to DRAM; the hardware's own prefetcher restarts at every page.
  static constexpr std::uint64_t words_ahead = 12 * blocks;

  static void fetch_soon(const std::uint64_t* cell) {
    __builtin_prefetch(cell, 1);
    if constexpr (blocks > 8) __builtin_prefetch(cell + 8, 1);
  }

  static Cell load(const std::uint64_t* p) {
    if constexpr (blocks == 8) return {Row::load(p), Row::load(p + 4), Row{}};
    if constexpr (blocks == 10) return {Row::load(p), Row::load(p + 4), Row::load_half(p + 8)};
    return {Row::load(p), Row::load(p + 4), Row::load(p + 8)};
  }
  void store(std::uint64_t* p) const {
    x.store(p);
    y.store(p + 4);
    if constexpr (blocks == 10) z.store_half(p + 8);
    if constexpr (blocks == 12) z.store(p + 8);
  }
  void xor_into(std::uint64_t* p) const { (load(p) ^ *this).store(p); }

  friend Cell operator+(const Cell& p, const Cell& q) {
    return {settled(p.x + q.x), settled(p.y + q.y), settled(p.z + q.z)};
  }
  friend Cell operator^(const Cell& p, const Cell& q) { return {p.x ^ q.x, p.y ^ q.y, p.z ^ q.z}; }
};

// The states of `width` hashes, held in registers for one pass. `sponge` numbers a Sponge.
template <class Row, unsigned sponge, std::uint64_t blocks, unsigned spin, std::size_t width>
class Sponges {
 public:
  using Words = Cell<Row, blocks>;

  void load(std::size_t i, const SpongeState& state) {
    const std::uint64_t* p = state.words.data();
    const auto row = [&](std::size_t at) { return Row::load(p + at).reordered(); };
    grids_[i] = {row(0), row(4), row(8), row(12), row(4).template rotated_right<1>()};
  }
  void store(std::size_t i, SpongeState& state) const {
    std::uint64_t* p = state.words.data();
    grids_[i].a.reordered().store(p);
    grids_[i].b.reordered().store(p + 4);
    grids_[i].c.reordered().store(p + 8);
    grids_[i].d.reordered().store(p + 12);
  }

  void absorb(std::size_t i, const Words& cell) {
    grids_[i].a = grids_[i].a ^ cell.x;
    grids_[i].b = grids_[i].b ^ cell.y;
    if constexpr (blocks > 8) grids_[i].c = grids_[i].c ^ cell.z;
  }

  void permute(std::uint64_t rounds) {
    do {
      if constexpr (sponge == 2) {
        half_round();
      } else {
        blake2_round<sponge == 1>(grids_);
      }
    } while (__builtin_expect(static_cast<long>(--rounds), 0) != 0);
  }

  [[nodiscard]] Words rate(std::size_t i) const { return {grids_[i].a, grids_[i].b, grids_[i].c}; }

  [[nodiscard]] Words spun(std::size_t i) const {
    const auto& [a, b, c, d, early_b] = grids_[i];
    if constexpr (spin == 4) return {b, c, a};
    if constexpr (spin == 11) {
      const Words turned{a.template shifted<3>(), b.template shifted<3>(), c.template shifted<3>()};
      return {first_from(turned.z, turned.x), first_from(turned.x, turned.y),
              first_from(turned.y, turned.z)};
    }
    return {straddle(a, b), straddle(b, blocks == 8 ? a : c), blocks == 10 ? a : straddle(c, a)};
  }

  // The state word that chooses the first (0) or the second (2) random column, rotated left.
  template <unsigned index>
  [[nodiscard]] std::uint64_t choice(std::size_t i, int bits) const {
    const Grid<Row>& g = grids_[i];
    if constexpr (spin == 4) return std::rotl((index == 0 ? g.c : g.a).template word<0>(), bits);
    // This is the head of a lone hash's chain. Interleaved hashes need the register more.
    if constexpr (width == 1 && sponge != 2)
      return std::rotl(g.early_b.template word<index>(), bits + 1);
    return std::rotl(g.b.template word<index>(), bits);
  }

 private:
  void half_round() {
    mix_columns<true>(grids_);
    unrolled<width>([&](std::size_t i) {
      Grid<Row>& g = grids_[i];
      g.b = g.b.template shifted<1>();
      g.c = g.c.template shifted<2>();
      g.d = g.d.template shifted<3>();
    });
  }

  std::array<Grid<Row>, width> grids_;
};

}  // namespace gpubench::cpu
