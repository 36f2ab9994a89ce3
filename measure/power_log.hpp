#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/clock.hpp"
#include "core/power.hpp"
#include "measure/records/record.hpp"

namespace gpubench {

// A card's sensor averages over as much as this, and may watch for only a quarter of the time.
inline constexpr double sensor_seconds = 1;

// Reads a meter while the device hashes, and not while the host prepares or checks a batch.
class PowerLog {
 public:
  PowerLog(PowerMeter& meter, Clock clock);

  // A run too short to have been polled gets one reading as it ends.
  void set_running(bool running);
  void clear();
  // Nothing if the meter never answered.
  [[nodiscard]] std::optional<Power> summary();

 private:
  void poll(const std::stop_token& stop);
  void read();

  PowerMeter* meter_;
  Clock clock_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool running_ = false;
  bool read_this_run_ = false;
  std::optional<double> last_change_;  // of `running_`
  double busy_seconds_ = 0;
  double idle_seconds_ = 0;
  std::vector<PowerReading> readings_;
  std::jthread poller_;  // last, so that it stops before the rest is destroyed
};

}  // namespace gpubench
