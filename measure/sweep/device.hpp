#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "measure/devices/choice.hpp"
#include "measure/measure.hpp"

namespace gpubench::sweep {

// The trusted answers of one point. Devices that trust the same code share them.
class Checkers {
 public:
  Checker& for_device(const DeviceInfo& device, const Scheme& scheme);

 private:
  std::mutex mutex_;
  std::map<std::string, Checker> by_id_;
};

// A chosen device, with what it keeps from one point of a sweep to the next.
class SweepDevice {
 public:
  SweepDevice(ChosenDevice chosen, Options options, Environment environment);
  SweepDevice(const SweepDevice&) = delete;
  SweepDevice& operator=(const SweepDevice&) = delete;

  [[nodiscard]] const ChosenDevice& chosen() const { return chosen_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] std::string name() const;
  // The record as far as it is known before any work. A model's is whole.
  [[nodiscard]] Record wanted(const ParamsPtr& params) const;
  Record measure(const ParamsPtr& params, Checkers& checkers,
                 const std::function<void(const std::string&)>& progress);

  // Adds to each measured record, while the hardware is still this device's.
  std::function<void(Record&)> complete = [](Record&) {};

 private:
  ChosenDevice chosen_;
  Options options_;
  Provenance provenance_ = here_and_now();
  mutable Record modelled_;  // the last, since a runner asks for each several times
  std::function<void(const std::string&)> progress_;
  std::optional<Measurer> measurer_;
  std::unique_ptr<PowerMeter> meter_;
};

}  // namespace gpubench::sweep
