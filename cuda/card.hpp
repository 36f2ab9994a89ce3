#pragma once

#include "cuda/driver.hpp"
#include "gpu/runtime.hpp"

namespace gpubench::cuda {

// What the driver tells of a device without a context.
struct Card {
  CUdevice handle = 0;
  DeviceInfo info{};
  gpu::Limits limits{};
  int architecture = 0;                     // 90 for sm_90
  std::uint64_t reserved_shared_bytes = 0;  // what the driver adds to each group's own
};

Card describe_card(const Driver& driver, int ordinal);

}  // namespace gpubench::cuda
