#include "tests/cuda/stand_in.hpp"

namespace gpubench::test {

class DeviceUnderTest : public WithStandIn {
 protected:
  // In a group of the default size, most threads would only pad a batch of one.
  static constexpr std::uint64_t least_group = 4;

  DevicePtr open() { return open_device(); }

 private:
  ScopedVariable room_for_the_large_answers_{"STAND_IN_MEMORY", std::to_string(2 * GiB)};
};

}  // namespace gpubench::test

#include "tests/support/gpu_scheme_tests.hpp"
