// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace yescrypt {
StoredReader read_stored;
std::vector<LibraryUse> library_uses();
}  // namespace yescrypt
namespace cpu {
ReferenceFunction yescrypt_reference;
HashFunction yescrypt_hash;
}  // namespace cpu
namespace gpu {
SchemeKernels yescrypt_kernels();
}

}  // namespace gpubench
