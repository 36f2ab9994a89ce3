// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace cpu {
ReferenceFunction tigerphs_reference;
HashFunction tigerphs_hash;
}  // namespace cpu
namespace gpu {
SchemeKernels tigerphs_kernels();
}
namespace tradeoff {
KnownAttacks tigerphs_attacks();
}

}  // namespace gpubench
