#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "eval/measure.hpp"
#include "tools/lineup.hpp"

namespace gpubench::sweep {

// The trusted answers of one point. Stations that trust the same code share them.
class Checkers {
 public:
  eval::Checker& for_device(const DeviceInfo& device);

 private:
  std::mutex mutex_;
  std::map<std::string, eval::Checker> by_id_;
};

// An entrant, with what it keeps from one point of a sweep to the next.
class Station {
 public:
  Station(Entrant entrant, eval::Options options, eval::Surroundings surroundings);
  Station(const Station&) = delete;
  Station& operator=(const Station&) = delete;

  [[nodiscard]] const Entrant& entrant() const { return entrant_; }
  [[nodiscard]] std::string name() const;
  // The record as far as it is known before any work. A model's is whole.
  [[nodiscard]] eval::Record wanted(const ParamsPtr& params) const;
  eval::Record measure(const ParamsPtr& params, Checkers& checkers,
                       const std::function<void(const std::string&)>& progress);

  // Adds to each measured record, while the hardware is still this station's.
  std::function<void(eval::Record&)> complete = [](eval::Record&) {};

 private:
  Entrant entrant_;
  eval::Options options_;
  eval::Provenance provenance_ = eval::here_and_now();
  mutable eval::Record modelled_;  // the last, since a runner asks for each several times
  std::function<void(const std::string&)> progress_;
  std::optional<eval::Measurer> measurer_;
  std::unique_ptr<PowerMeter> meter_;
};

}  // namespace gpubench::sweep
