// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"

namespace gpubench {

namespace cpu {
ReferenceFunction lyra2_v1_reference;
HashFunction lyra2_v1_hash;
}  // namespace cpu
namespace gpu {
SchemeKernels lyra2_v1_kernels();
}

}  // namespace gpubench
