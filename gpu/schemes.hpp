#pragma once

#include "gpu/plan.hpp"

// docs/kernels.md describes each scheme's kernels.
namespace gpubench::gpu {

SchemeKernels lyra2_kernels();
SchemeKernels argon2_kernels();
SchemeKernels scrypt_kernels();
SchemeKernels tigerphs_kernels();

}  // namespace gpubench::gpu
