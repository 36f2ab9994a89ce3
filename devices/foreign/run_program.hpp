#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace gpubench::foreign {

struct Outcome {
  std::string output;
  std::uint64_t peak_memory_bytes = 0;
};

// Runs a program to its end, with no shell. Throws a DeviceError unless it exits with 0.
// The system counts what a process held before it became the program towards the program's peak
// memory, so only a small process should call this.
Outcome run_program(std::span<const std::string> words, const std::string& input);

}  // namespace gpubench::foreign
