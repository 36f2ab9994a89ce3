#pragma once

#include "core/device.hpp"

namespace gpubench::opencl {

// Never throws: what is missing is in the result's state and remedy.
Backend discover();

}  // namespace gpubench::opencl
