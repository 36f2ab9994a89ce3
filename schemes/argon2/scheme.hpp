// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace argon2 {
StoredReader read_stored;
std::vector<LibraryUse> library_uses();
StoredWriter write_stored;
}  // namespace argon2
namespace cpu {
ReferenceFunction argon2_reference;
HashFunction argon2_hash;
}  // namespace cpu
namespace gpu {
SchemeKernels argon2_kernels();
}
namespace tradeoff {
KnownAttacks argon2_attacks();
}

}  // namespace gpubench
