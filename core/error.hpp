#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpubench {

// The user asked for something invalid. The program exits with 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  // Reads "--flag value: what would be valid", on one line whatever the value holds.
  UsageError(std::string_view flag, std::string_view value, std::string_view valid);
};

// A device, a driver or someone else's code failed. It ends one record, not the sweep.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A driver refused memory that it had called free. A smaller batch may still run.
class OutOfDeviceMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

// A device returned a hash other than the trusted one.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The work is valid, but this device cannot do it.
class Infeasible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Infeasible(std::string_view where, std::uint64_t needed, std::uint64_t free);

  std::uint64_t bytes_needed = 0;  // both stay 0 when memory is not the cause
  std::uint64_t bytes_free = 0;
};

// Escapes control characters, so that users' text cannot break a line or drive a terminal.
std::string printable(std::string_view text);

}  // namespace gpubench
