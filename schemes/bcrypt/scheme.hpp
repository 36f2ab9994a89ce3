// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace bcrypt {
StoredReader read_stored;
std::vector<LibraryUse> library_uses();
}  // namespace bcrypt
namespace cpu {
ReferenceFunction bcrypt_reference;
HashFunction bcrypt_hash;
Attackers bcrypt_attackers;
}  // namespace cpu
namespace gpu {
SchemeKernels bcrypt_kernels();
}

}  // namespace gpubench
