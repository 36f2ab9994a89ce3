#include <gmock/gmock.h>

#include <cstring>

#include "core/text.hpp"
#include "gpu/device.hpp"
#include "gpu/probes.hpp"
#include "opencl/dialect.hpp"
#include "opencl/runtime.hpp"
#include "tests/opencl/impostor.hpp"
#include "tests/opencl/tools.hpp"

namespace gpubench::opencl {
namespace {

TEST(Probes, TimeAShuffleOnlyWhereThereIsOne) {
  Impostor driver;
  driver.set<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE, 16 * MiB);
  Impostor::set_text(CL_DEVICE_EXTENSIONS, "");
  const Probes probes = gpu::run_probes(*open_runtime(driver.hardware(), "opencl:0"));
  EXPECT_EQ(probes.shuffle_seconds, 0);
  EXPECT_GT(probes.shared_read_seconds, 0);
}

// How many of a kernel's instructions start so.
std::ptrdiff_t count_in(const std::string& assembly, const std::string& kernel,
                        const std::string& start) {
  const std::size_t begin = assembly.find("\n" + kernel + ":");
  const std::string body = assembly.substr(begin, assembly.find(".Lfunc_end", begin) - begin);
  return std::ranges::count_if(
      split(body, '\n'), [&](const std::string& line) { return trimmed(line).starts_with(start); });
}

TEST(Probes, RunTheVectorInstructionsThatTheyCountOnAmd) {
  if (std::strlen(CLANG) == 0) GTEST_SKIP() << "needs clang";
  Impostor driver;
  driver.be_gpu("cl_amd_device_attribute_query");
  const gpu::Source source = gpu::probe_source();
  const std::string built_ins =
      "#define get_local_id(dimension) __builtin_amdgcn_workitem_id_x()\n"
      "#define get_group_id(dimension) __builtin_amdgcn_workgroup_id_x()\n";
  const ScratchFile text(
      "probes.cl",
      dialects(driver.hardware()).front().source(built_ins + source.defines, source.text()));
  for (const std::string chip : {"gfx90a", "gfx1030"}) {
    const Outcome compiled = run_shell(
        join({in_quotes(CLANG), "-w -cl-std=CL1.2 -target amdgcn-amd-amdhsa -nogpulib -O2 -S -o -",
              "-mcpu=" + chip, text.argument()},
             " "));
    ASSERT_TRUE(compiled.succeeded) << compiled.output;
    for (const char* kernel : {"probe_latency", "probe_rate"}) {
      // A few more lie outside the loop.
      EXPECT_THAT(count_in(compiled.output, kernel, "v_"),
                  testing::AllOf(testing::Ge(128), testing::Lt(150)))
          << kernel << " on " << chip;
    }
    EXPECT_EQ(count_in(compiled.output, "probe_shuffle", "ds_bpermute"), 128) << chip;
    EXPECT_EQ(count_in(compiled.output, "probe_shared_read", "ds_read"), 128) << chip;
  }
}

}  // namespace
}  // namespace gpubench::opencl
