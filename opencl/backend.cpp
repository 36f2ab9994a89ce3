#include "opencl/backend.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/device.hpp"
#include "opencl/runtime.hpp"
#include "opencl/survey.hpp"

namespace gpubench::opencl {

Backend discover(const Api& api) {
  const Survey found = survey(api);
  Backend backend{.api = "opencl", .state = "ready", .detail = join(found.problems, "; ")};
  for (const Hardware& hardware : found.usable) {
    const std::string id = "opencl:" + std::to_string(backend.devices.size());
    backend.devices.push_back(gpu::open_device(open_runtime(hardware, id)));
  }
  if (found.platforms == 0) {
    backend.state = "no driver";
    if (backend.detail.empty()) backend.detail = "the OpenCL loader found no platform";
    backend.remedy = "install the GPU maker's OpenCL driver, or pocl-opencl-icd to run on the CPU";
  } else if (backend.devices.empty()) {
    backend.state = "no device";
    if (backend.detail.empty()) backend.detail = "no OpenCL platform has a device";
    backend.remedy =
        "check with clinfo that this user can see the GPU, or install pocl-opencl-icd to run on "
        "the CPU";
  }
  return backend;
}

Backend discover() {
  try {
    return discover(Api{});
  } catch (const DeviceError& error) {
    return {.api = "opencl",
            .state = "no driver",
            .detail = error.what(),
            .remedy =
                "install an OpenCL loader (ocl-icd-libopencl1) and a driver, or give the loader's "
                "path in LYRA2_GPUBENCH_OPENCL"};
  }
}

}  // namespace gpubench::opencl
