// The AVX-512 source itself, with SIMDe standing in for the instructions that AVX2 lacks.
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/ror.h>

#include "cpu/isa/avx512.hpp"
