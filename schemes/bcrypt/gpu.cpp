#include "schemes/bcrypt/scheme.hpp"

namespace gpubench::gpu {

SchemeKernels bcrypt_kernels() {
  return {{}, [](const Params&, const Limits&) { return std::vector<Tuning>{}; }, nullptr, nullptr};
}

}  // namespace gpubench::gpu
