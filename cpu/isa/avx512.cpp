#include "cpu/isa/row256.hpp"
#include "cpu/make_loops.hpp"

namespace gpubench::cpu {
namespace {

// A row stays 256 bits wide: one hash has no more parallel words than that.
struct NativeRotation {
  template <int bits>
  static __m256i right(__m256i x) {
    return _mm256_ror_epi64(x, bits);
  }
};

}  // namespace

constinit const Loops avx512_loops = make_loops<Row256<NativeRotation>>();

}  // namespace gpubench::cpu
