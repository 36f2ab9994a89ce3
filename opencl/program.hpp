#pragma once

#include <string>

#include "core/disk_cache.hpp"
#include "gpu/runtime.hpp"
#include "opencl/queue.hpp"

namespace gpubench::opencl {

// Takes the binary from the cache, or compiles the source and stores it there. A DeviceError
// carries the compiler's log.
std::unique_ptr<gpu::Module> build_program(const QueuePtr& queue, const DiskCache& cache,
                                           const std::string& source, const std::string& options);

}  // namespace gpubench::opencl
