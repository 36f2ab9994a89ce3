// The kinds of code that a worker runs. channel.hpp says what their jobs hold.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "measure/devices/foreign/channel.hpp"

namespace gpubench::foreign {

struct Outcome {
  std::string output;
  std::uint64_t peak_memory_bytes = 0;
};

// The part of a job that is timed. The job must outlive it.
using Task = std::function<Outcome()>;

// Its functions throw a DeviceError that says what went wrong, as do those below.
struct Code {
  std::function<Task(const Message& job)> task_for;
  std::string file{};
  // So far, of a process that still lives, which the system does not yet count as ours.
  std::function<double()> living_cpu_seconds = [] { return 0.0; };
};

// Runs a program to its end for each job, with no shell. The system counts what a process held
// before it became the program towards the program's peak memory, so the worker must be small.
Code program_code();
// Starts a program that answers a line with a line, and waits until it is ready.
Code server_code(std::span<const std::string> words);
Code library_code(const std::string& start, const std::string& symbol,
                  std::span<const std::string> files);

}  // namespace gpubench::foreign
