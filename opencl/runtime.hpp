#pragma once

#include <memory>
#include <string>

#include "gpu/runtime.hpp"
#include "opencl/hardware.hpp"

namespace gpubench::opencl {

// Touches the device only when first asked for more than its description. It then takes the fastest
// dialect that passes the self-test, and says on standard error which ones failed.
std::unique_ptr<gpu::Runtime> open_runtime(const Hardware& hardware, const std::string& id);

}  // namespace gpubench::opencl
