#pragma once

#include <memory>
#include <vector>

#include "gpu/plan.hpp"

namespace gpubench::gpu {

inline constexpr std::uint64_t matrix_buffer_count = 8;

// A plan with its kernels built, one for each stage.
struct BuiltPlan {
  LaunchPlan plan;
  std::vector<std::shared_ptr<Module>> modules{};
  std::vector<std::unique_ptr<Kernel>> kernels{};
};

// Allocates and touches the memory for `setup.tuning.batch` hashes and launches each kernel once
// with no work, so that a driver that promised too much throws OutOfDeviceMemory here.
std::unique_ptr<Hasher> make_hasher(Runtime& runtime, const ParamsPtr& params,
                                    std::shared_ptr<const BuiltPlan> built, const Setup& setup);

}  // namespace gpubench::gpu
