// The AVX-512 source itself, with SIMDe standing in for the instructions that AVX2 lacks.
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/ror.h>

#define avx512_loops emulated_avx512_loops
#include "cpu/isa/avx512.cpp"  // NOLINT(bugprone-suspicious-include)
