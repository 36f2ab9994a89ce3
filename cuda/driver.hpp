#pragma once

#include <cuda.h>

#include <string>

#include "core/shared_library.hpp"

namespace gpubench::cuda {

// The driver API. Every symbol here is in the drivers of CUDA 11.0 and later, whichever toolkit's
// header names it; that rules out cuCtxCreate, which gets a new name with most releases.
struct Driver {
  SharedLibrary library{"LYRA2_GPUBENCH_CUDA_DRIVER", {"libcuda.so.1", "libcuda.so"}};

  GPUBENCH_IMPORT(cuInit);
  GPUBENCH_IMPORT(cuDriverGetVersion);
  GPUBENCH_IMPORT(cuGetErrorName);
  GPUBENCH_IMPORT(cuGetErrorString);
  GPUBENCH_IMPORT(cuDeviceGetCount);
  GPUBENCH_IMPORT(cuDeviceGet);
  GPUBENCH_IMPORT(cuDeviceGetName);
  GPUBENCH_IMPORT(cuDeviceGetAttribute);
  GPUBENCH_IMPORT(cuDeviceTotalMem);
  GPUBENCH_IMPORT(cuDevicePrimaryCtxRetain);
  GPUBENCH_IMPORT(cuDevicePrimaryCtxRelease);
  GPUBENCH_IMPORT(cuCtxSetCurrent);
  GPUBENCH_IMPORT(cuCtxSynchronize);
  GPUBENCH_IMPORT(cuMemGetInfo);
  GPUBENCH_IMPORT(cuMemAlloc);
  GPUBENCH_IMPORT(cuMemFree);
  GPUBENCH_IMPORT(cuMemsetD8);
  GPUBENCH_IMPORT(cuMemcpyHtoD);
  GPUBENCH_IMPORT(cuMemcpyDtoH);
  GPUBENCH_IMPORT(cuModuleLoadData);
  GPUBENCH_IMPORT(cuModuleUnload);
  GPUBENCH_IMPORT(cuModuleGetFunction);
  GPUBENCH_IMPORT(cuFuncSetAttribute);
  GPUBENCH_IMPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor);
  GPUBENCH_IMPORT(cuLaunchKernel);

  // "CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)"
  [[nodiscard]] std::string describe(CUresult result) const;
  // Throws OutOfDeviceMemory or DeviceError, naming `action`, unless `result` is success.
  void check(CUresult result, const std::string& action) const;

  // The newest CUDA that the driver supports: 12040, and "12.4".
  [[nodiscard]] int version() const;
  [[nodiscard]] std::string version_text() const;
};

}  // namespace gpubench::cuda
