#pragma once

#include <cstddef>
#include <functional>

#include "tests/cuda/stand_in/machine.hpp"

namespace stand_in {

// What memory holds before anything is written to it.
inline constexpr unsigned char garbage = 0xcd;

Machine& machine();

// Runs `kernel` once for every thread. A kernel that breaks one of CUDA's rules ends the process
// with a message, as a sanitizer would.
void execute(unsigned groups, unsigned group_size, std::size_t shared_bytes,
             const std::function<void()>& kernel);

}  // namespace stand_in
