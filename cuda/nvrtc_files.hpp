#pragma once

#include <string>
#include <vector>

namespace gpubench::cuda {

// The files to try for NVRTC, best first: the loader's, those of toolkits, and those of NVIDIA's
// Python wheels. All releases no newer than the driver (12040 for CUDA 12.4) come before the rest.
std::vector<std::string> nvrtc_files(int driver_version);

}  // namespace gpubench::cuda
