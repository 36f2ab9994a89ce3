#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernel_files.hpp"
#include "opencl/hardware.hpp"

namespace gpubench::opencl {

// One way to compile the prelude, which decides how threads exchange values.
struct Dialect {
  std::string name{};
  std::string defines{};
  std::string options{};  // for clBuildProgram
  std::uint64_t shuffle_width = 0;

  // The whole of what is compiled.
  [[nodiscard]] std::string source(const std::string& kernel_defines, std::string_view text,
                                   const KernelEdits& edits = {}) const;
};

// Those that the device claims to support, fastest first. The last needs only OpenCL C 1.2, and is
// the only one if LYRA2_GPUBENCH_OPENCL_SHUFFLE is 0.
std::vector<Dialect> dialects(const Hardware& hardware);

}  // namespace gpubench::opencl
