#pragma once

#include "cpu/argon2/loops.hpp"
#include "cpu/loops.hpp"
#include "cpu/lyra2/loops.hpp"
#include "cpu/tigerphs/loops.hpp"

namespace gpubench::cpu {

// `Row` is an instruction set's four 64-bit words; isa/portable.cpp shows what it must offer.
template <class Row>
constexpr Loops make_loops() noexcept {
  return {.interleave = Row::interleave,
          .lyra2 = lyra2_loops<typename Row::Woven>,
          .argon2_begin = Argon2Compression<Row>::begin,
          .argon2_end = Argon2Compression<Row>::end,
          .tiger_mix = tiger_loops<Row>(std::make_index_sequence<9>{})};
}

}  // namespace gpubench::cpu
