#include "opencl/backend.hpp"

namespace gpubench::opencl {

Backend discover() {
  return {.api = "opencl",
          .state = "not built",
          .detail = "the OpenCL headers were not found when this program was built",
          .remedy = "install opencl-headers and build again"};
}

}  // namespace gpubench::opencl
