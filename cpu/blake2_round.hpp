#pragma once

#include <array>
#include <cstddef>
#include <utility>

// The state must stay in registers from one step to the next, whatever the inliner thinks of the
// size. Sanitizer builds go without, since instrumenting the unrolled code takes minutes.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define GPUBENCH_HOT_LOOP
#else
#define GPUBENCH_HOT_LOOP [[gnu::flatten]]
#endif

namespace gpubench::cpu {

// BLAKE2b's state as a 4 x 4 grid, row by row.
template <class Row>
struct Grid {
  Row a, b, c, d;
  Row early_b{};  // b before its last rotation, for whoever cannot wait
};

template <class Function, std::size_t... i>
void unrolled([[maybe_unused]] Function f, std::index_sequence<i...> /*indices*/) {
  (f(i), ...);
}

// Calls f(0) ... f(count - 1) with no loop, so that arrays indexed by it stay in registers.
template <std::size_t count, class Function>
void unrolled(Function f) {
  unrolled(f, std::make_index_sequence<count>{});
}

// Hides a sum's terms from the optimiser, which would otherwise reorder them and put the term
// that arrives last at the start of the chain.
template <class Row>
Row settled(Row sum) {
#ifdef __AVX2__
  asm("" : "+v"(sum.v));
#endif
  return sum;
}

// With `hurry`, BlaMka's sum takes twice the instructions, but only one follows the product.
// That pays where x is ready before y, and no other hash is there to fill the wait.
template <bool multiply, bool hurry, class Row>
Row blake2_add(Row x, Row y) {
  if constexpr (multiply && hurry && requires { lost_product(x, y); }) {
    return settled(settled(x + y) + lost_product(x, y)) + product(x + x, y);
  } else if constexpr (multiply) {
    const Row p = product(x, y);
    return settled(settled(x + y) + p) + p;
  }
  return x + y;
}

// Returns `turned` as it was just before the rotation.
template <bool multiply, int bits, bool hurry, class Row>
Row quarter_mix(Row& sum, const Row& term, Row& turned) {
  sum = blake2_add<multiply, hurry>(sum, term);
  const Row mixed = turned ^ sum;
  turned = mixed.template rotated_right<bits>();
  return mixed;
}

// Each quarter is issued for every grid before the next, so that independent chains fill one
// another's waits even where the processor's scheduler is too small to find them.
template <bool multiply, class Row, std::size_t width>
void mix_columns(std::array<Grid<Row>, width>& g) {
  constexpr bool alone = width == 1;
  unrolled<width>([&](std::size_t i) { quarter_mix<multiply, 32, false>(g[i].a, g[i].b, g[i].d); });
  unrolled<width>([&](std::size_t i) { quarter_mix<multiply, 24, alone>(g[i].c, g[i].d, g[i].b); });
  unrolled<width>([&](std::size_t i) { quarter_mix<multiply, 16, alone>(g[i].a, g[i].b, g[i].d); });
  unrolled<width>([&](std::size_t i) {
    g[i].early_b = quarter_mix<multiply, 63, alone>(g[i].c, g[i].d, g[i].b);
  });
}

// To the diagonals with 1, and back with 3. Row b is the last to be ready, so the others move.
template <unsigned places, class Row>
void shift_around_b(Grid<Row>& g) {
  g.a = g.a.template shifted<4 - places>();
  g.d = g.d.template shifted<2>();
  g.c = g.c.template shifted<places>();
}

template <bool multiply, class Row, std::size_t width>
void blake2_round(std::array<Grid<Row>, width>& grids) {
  mix_columns<multiply>(grids);
  unrolled<width>([&](std::size_t i) { shift_around_b<1>(grids[i]); });
  mix_columns<multiply>(grids);
  unrolled<width>([&](std::size_t i) { shift_around_b<3>(grids[i]); });
}

}  // namespace gpubench::cpu
