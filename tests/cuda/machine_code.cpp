#include "tests/cuda/machine_code.hpp"

#include <set>

#include "schemes/list.hpp"

namespace gpubench::test {

gpu::Limits limits_of(int architecture) {
  std::uint64_t shared_kib = 99;
  if (architecture == 75) shared_kib = 64;
  if (architecture == 80) shared_kib = 163;
  if (architecture == 90 || architecture == 100) shared_kib = 227;
  return {.group_size = 1024,
          .shared_bytes = shared_kib * KiB,
          .shuffle_width = 32,
          .free_warps = true,
          .memory_bytes_per_unit = 80 * GiB / 132};
}

std::vector<Shape> shapes(Settings cell, int architecture, bool every_tuning) {
  const gpu::Limits limits = limits_of(architecture);
  std::vector<Shape> found;
  std::set<std::string> kernels;
  const auto add = [&](const Settings& settings) {
    const ParamsPtr params = find_scheme("lyra2").parse(settings);
    const std::set<std::string> earlier = kernels;
    for (const Tuning& tuning : gpu::candidates(*params, limits)) {
      const bool is_default = kernels.insert(tuning.kernel).second;
      if (is_default || (every_tuning && !earlier.contains(tuning.kernel))) {
        found.push_back({.tuning = tuning, .sources = gpu::sources(*params, tuning, limits)});
      }
    }
  };
  cell["tcost"] = "1";
  cell["mcost"] = "1024";
  add(cell);
  cell["mcost"] = "8";
  cell["columns"] = "16";
  add(cell);
  return found;
}

const cuda::Compiler& nvrtc() {
  constexpr int any_driver = 99'000;
  static const cuda::Compiler compiler(any_driver);
  return compiler;
}

cuda::Compiled compile_verbosely(const gpu::Source& source, int architecture) {
  return nvrtc().compile(cuda::whole_source(source.defines, source.text()),
                         "sm_" + std::to_string(architecture), {"--ptxas-options=-v"});
}

}  // namespace gpubench::test
