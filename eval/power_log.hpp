#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/power.hpp"
#include "eval/record.hpp"

namespace gpubench::eval {

// Reads a meter while the device hashes, and not while the host prepares or checks a batch.
class PowerLog {
 public:
  explicit PowerLog(PowerMeter& meter);

  // A run too short to have been polled gets one reading as it ends.
  void set_running(bool running);
  void clear();
  // Nothing if the meter never answered.
  [[nodiscard]] std::optional<Power> summary();

 private:
  void poll(const std::stop_token& stop);
  void read();

  PowerMeter* meter_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool running_ = false;
  bool read_this_run_ = false;
  std::vector<PowerReading> readings_;
  std::jthread poller_;  // last, so that it stops before the rest is destroyed
};

}  // namespace gpubench::eval
