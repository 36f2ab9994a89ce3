#include "schemes/yescrypt/scheme.hpp"

namespace gpubench::gpu {

SchemeKernels yescrypt_kernels() {
  return {{}, [](const Params&, const Limits&) { return std::vector<Tuning>{}; }, nullptr, nullptr};
}

}  // namespace gpubench::gpu
