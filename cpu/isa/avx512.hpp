#pragma once

#include "cpu/instruction_sets.hpp"
#include "cpu/isa/row256.hpp"

namespace gpubench::cpu {
namespace {

constexpr Isa compiled_isa = Isa::avx512;

// A row stays 256 bits wide: one hash has no more parallel words than that.
struct NativeRotation {
  template <int bits>
  static __m256i right(__m256i x) {
    return _mm256_ror_epi64(x, bits);
  }
};

using IsaRow = Row256<NativeRotation>;

}  // namespace

}  // namespace gpubench::cpu
