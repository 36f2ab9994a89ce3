#pragma once

#include "gpu/runtime.hpp"

namespace gpubench::gpu {

// Takes a fraction of a second, and up to 4 GiB of the device's free memory.
Probes run_probes(Runtime& runtime);

}  // namespace gpubench::gpu
