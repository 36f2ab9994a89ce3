#pragma once

#include <cstdint>

// The part of NVML's interface that is used here. nvml.h is a separate package that many toolkits
// lack, and watts are wanted under OpenCL too, so the build does not ask for it.
extern "C" {

struct NvmlDevice;

// nvmlFieldValue_t
struct NvmlField {
  std::uint32_t id;
  std::uint32_t scope;
  std::int64_t timestamp;
  std::int64_t latency;
  int type;
  int status;
  union {
    std::uint32_t narrow;
    std::uint64_t wide;
  } value;
};

// Each returns 0 for success.
// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names
int nvmlInit_v2();
int nvmlShutdown();
int nvmlDeviceGetHandleByPciBusId_v2(const char* address, NvmlDevice** device);
int nvmlDeviceGetFieldValues(NvmlDevice* device, int count, NvmlField* fields);
int nvmlDeviceGetPowerUsage(NvmlDevice* device, unsigned* milliwatts);
int nvmlDeviceGetClockInfo(NvmlDevice* device, int clock, unsigned* megahertz);
int nvmlDeviceGetCurrentClocksEventReasons(NvmlDevice* device, std::uint64_t* reasons);
int nvmlDeviceGetCurrentClocksThrottleReasons(NvmlDevice* device, std::uint64_t* reasons);
// NOLINTEND(readability-identifier-naming)
}
