#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpubench {

// Marks a key in a message, for whoever shows it to name as the user wrote it: as a flag, a
// keyword, or a file's column.
std::string keyed(std::string_view key);
using Namer = std::function<std::string(std::string_view key)>;
std::string with_names(std::string_view message, const Namer& name);

// While one lives, no message that this thread makes repeats a user's text. A file that is checked
// may hold names, salts and hashes in any place.
class Discretion {
 public:
  Discretion();
  Discretion(const Discretion&) = delete;
  Discretion& operator=(const Discretion&) = delete;
  ~Discretion();

  static bool holds();
};

// The user asked for something invalid. The program exits with 2.
class UsageError : public std::runtime_error {
 public:
  explicit UsageError(const std::string& message);
  // Reads "subject value: what would be valid", on one line whatever the value holds.
  UsageError(std::string_view subject, std::string_view value, std::string_view valid);

  // `what` gives the bare keys.
  [[nodiscard]] std::string message(const Namer& name) const;

 private:
  std::runtime_error marked_;  // a string that is copied without throwing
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

// Someone else's code has no such scheme, or does not take these parameters or this input.
class Unsupported : public Infeasible {
 public:
  explicit Unsupported(const std::string& why) : Infeasible(why) {}
};

}  // namespace gpubench
