// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace scrypt {
StoredReader read_stored;
std::vector<LibraryUse> library_uses();
}  // namespace scrypt
namespace cpu {
ReferenceFunction scrypt_reference;
HashFunction scrypt_hash;
Attackers scrypt_attackers;
}  // namespace cpu
namespace gpu {
SchemeKernels scrypt_kernels();
}
namespace tradeoff {
KnownAttacks scrypt_attacks();
}

}  // namespace gpubench
