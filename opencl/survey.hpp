#pragma once

#include <string>
#include <vector>

#include "opencl/hardware.hpp"

namespace gpubench::opencl {

struct Survey {
  std::size_t platforms = 0;
  std::vector<Hardware> usable{};  // GPUs first, otherwise in the loader's order
  std::vector<std::string> problems{};
};

// A platform or a device that fails goes into `problems`, and does not hide the others.
Survey survey(const Api& api);

// `discover`, over a loader that is already open.
Backend discover(const Api& api);

}  // namespace gpubench::opencl
