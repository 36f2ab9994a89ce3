// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace lyra2 {
StoredReader read_stored;
std::vector<LibraryUse> library_uses();
StoredWriter write_stored;
}  // namespace lyra2
namespace cpu {
ReferenceFunction lyra2_reference;

}
namespace gpu {
SchemeKernels lyra2_kernels();
}
namespace tradeoff {
KnownAttacks lyra2_attacks();
}

}  // namespace gpubench
