#include <gtest/gtest.h>

#include "gpu/device.hpp"
#include "opencl/runtime.hpp"
#include "tests/opencl/impostor.hpp"

namespace gpubench::test {

class DeviceUnderTest : public testing::Test {
 protected:
  // The default, so that all the tests share their compilations.
  static constexpr std::uint64_t least_group = 0;

  static DevicePtr open() {
    return gpu::open_device(opencl::open_runtime(opencl::first_cpu(), "opencl"));
  }
};

}  // namespace gpubench::test

#include "tests/support/gpu_scheme_tests.hpp"

namespace gpubench::test {

// The interpreter of PTX would take hours over these.
TEST_F(OtherAnswers, WithLargeMemory) {
  if (!full_tests("argon2-netbsd.jsonl, rfc-large.jsonl and scrypt-r1.jsonl")) GTEST_SKIP();
  for (const char* file : {"argon2-netbsd.jsonl", "rfc-large.jsonl", "scrypt-r1.jsonl"})
    check_every_line(*open(), file, {});
}

}  // namespace gpubench::test
