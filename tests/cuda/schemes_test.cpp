#include "tests/cuda/stand_in.hpp"

namespace gpubench::test {

class DeviceUnderTest : public WithStandIn {
 protected:
  // In a group of the default size, most threads would only pad a batch of one.
  static constexpr std::uint64_t least_group = 4;

  DevicePtr open() { return open_device(); }
};

}  // namespace gpubench::test

#include "tests/support/gpu_scheme_tests.hpp"
