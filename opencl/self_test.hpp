#pragma once

#include "core/disk_cache.hpp"
#include "opencl/dialect.hpp"
#include "opencl/queue.hpp"

namespace gpubench::opencl {

// Runs one small group through the dialect's primitives. Throws a DeviceError if they do not
// compile or give a wrong answer.
void self_test(const QueuePtr& queue, const DiskCache& cache, const Dialect& dialect);

}  // namespace gpubench::opencl
