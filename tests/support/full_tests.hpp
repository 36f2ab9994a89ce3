#pragma once

#include <iostream>
#include <string_view>

#include "core/host.hpp"

namespace gpubench::test {

// Whether to run what is too slow for CI. If not, prints what is left out.
inline bool full_tests(std::string_view left_out_otherwise) {
  if (host::environment("GPUBENCH_FULL_TESTS") == "1") return true;
  std::cout << "[ LEFT OUT ] " << left_out_otherwise << " (GPUBENCH_FULL_TESTS=1 runs it)\n";
  return false;
}

}  // namespace gpubench::test
