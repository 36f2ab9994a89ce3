#pragma once

#include "cpu/loops.hpp"
#include "cpu/lyra2/loops.hpp"

namespace gpubench::cpu {

// `Row` is an instruction set's four 64-bit words; isa/portable.cpp shows what it must offer.
template <class Row>
constexpr Loops make_loops() noexcept {
  return {.interleave = Row::interleave, .lyra2 = lyra2_loops<Row>};
}

}  // namespace gpubench::cpu
