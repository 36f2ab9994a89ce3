#pragma once

#include "gpu/plan.hpp"

namespace gpubench::gpu {

// docs/kernels.md describes the shapes.
SchemeKernels lyra2_kernels();

}  // namespace gpubench::gpu
