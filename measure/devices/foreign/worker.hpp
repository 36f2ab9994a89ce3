#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>

#include "core/error.hpp"
#include "measure/devices/foreign/channel.hpp"

namespace gpubench::foreign {

// The worker is sound, and says why the code did not load or gave no hash.
class Refusal : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

struct Report {
  double start = 0;  // on wall_clock, which all processes share
  double end = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_memory_bytes = 0;  // 0 if not known
  std::vector<std::string> outputs{};
};

// A process that runs someone else's code, one job at a time. It and all that it has started end
// with this object. A crash or a hang of the code is a DeviceError.
class Worker {
 public:
  // Returns when the code is loaded. channel.hpp says what `code` and the jobs hold.
  Worker(const Message& code, double patience_seconds);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // The library that was loaded, if the code is one.
  [[nodiscard]] const std::string& file() const { return file_; }

  void load(std::span<const Message> jobs, double patience_seconds);
  void start();
  Report finish();

 private:
  std::string take_patience(double seconds);
  void send(const Message& message);
  Message receive();
  int stop();
  [[noreturn]] void fail(bool timed_out);

  double patience_seconds_ = 0;
  std::string file_;
  Descriptor socket_;
  pid_t process_ = 0;
  std::size_t jobs_ = 0;
};

}  // namespace gpubench::foreign
