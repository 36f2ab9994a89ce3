#pragma once

#include <string>
#include <vector>

#include "cuda/compiler.hpp"
#include "gpu/device.hpp"

// The kernels as NVIDIA's own compiler makes them, which takes no card.
namespace gpubench::test {

gpu::Limits limits_of(int architecture);

struct Shape {
  Tuning tuning;
  std::vector<gpu::Source> sources;
};

// Each kernel that a card of this architecture would offer, in its default tuning or in all. The
// rows are as many as in 24 MiB at the default cell, or few for a kernel that needs them to be.
std::vector<Shape> shapes(Settings cell, int architecture, bool every_tuning = false);

const cuda::Compiler& nvrtc();

// The log has the registers, the stack frame and the spills of each kernel.
cuda::Compiled compile_verbosely(const gpu::Source& source, int architecture);

}  // namespace gpubench::test
