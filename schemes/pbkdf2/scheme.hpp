// The parts that scheme.cpp puts together.
#pragma once

#include "cpu/engine.hpp"
#include "gpu/plan.hpp"

namespace gpubench {

namespace pbkdf2 {
StoredReader read_stored;
std::vector<LibraryUse> library_uses();
}  // namespace pbkdf2
namespace cpu {
ReferenceFunction pbkdf2_reference;
HashFunction pbkdf2_hash;
}  // namespace cpu
namespace gpu {
SchemeKernels pbkdf2_kernels();
}

}  // namespace gpubench
