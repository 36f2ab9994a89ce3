#pragma once

#include "tests/cuda/ptx/memory.hpp"

namespace ptx {

struct Launch {
  unsigned groups = 1;
  unsigned group_size = 1;
  std::size_t shared_bytes = 0;
  std::vector<Word> parameters{};
  Word seed = 1;  // of the order in which threads run
};

// Runs every thread to its end. Throws a Violation that names the PTX line and the thread.
void run(const Kernel& kernel, const Launch& launch, GlobalMemory& global);

}  // namespace ptx
