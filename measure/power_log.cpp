#include "measure/power_log.hpp"

#include <algorithm>
#include <chrono>

#include "core/error.hpp"

namespace gpubench {

PowerLog::PowerLog(PowerMeter& meter, Clock clock)
    : meter_(&meter),
      clock_(std::move(clock)),
      poller_([this](const std::stop_token& stop) { poll(stop); }) {}

void PowerLog::poll(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds interval{50};
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    if (running_) read();
  }
}

void PowerLog::read() {
  read_this_run_ = true;
  try {
    if (auto reading = meter_->read()) readings_.push_back(std::move(*reading));
  } catch (const DeviceError&) {
    return;  // the rate stands without this reading, and the record counts those that it has
  }
}

void PowerLog::set_running(bool running) {
  const std::scoped_lock lock(mutex_);
  const double now = clock_();
  (running_ ? busy_seconds_ : idle_seconds_) += now - last_change_.value_or(now);
  last_change_ = now;
  if (!running && !read_this_run_) read();
  running_ = running;
  read_this_run_ = false;
}

void PowerLog::clear() {
  const std::scoped_lock lock(mutex_);
  readings_.clear();
  busy_seconds_ = idle_seconds_ = 0;
}

std::optional<Power> PowerLog::summary() {
  const std::scoped_lock lock(mutex_);
  if (readings_.empty()) return {};
  Power power{
      .readings = readings_.size(), .busy_seconds = busy_seconds_, .idle_seconds = idle_seconds_};
  for (const PowerReading& reading : readings_) {
    power.watts += reading.watts;
    power.core_megahertz += reading.core_megahertz;
    power.memory_megahertz += reading.memory_megahertz;
    for (const std::string& cause : reading.throttling) {
      if (std::ranges::find(power.throttling, cause) == power.throttling.end()) {
        power.throttling.push_back(cause);
      }
    }
  }
  for (double* sum : {&power.watts, &power.core_megahertz, &power.memory_megahertz}) {
    *sum /= real(readings_.size());
  }
  return power;
}

}  // namespace gpubench
