#pragma once

#include <map>
#include <optional>
#include <string>

#include "measure/measure.hpp"

namespace gpubench::advice {

// The GPU that parameters are ranked against: a modelled card, or one that is present.
class Attacker {
 public:
  Attacker(const Card& card, Catalogue catalogue);
  // Probes the device. Throws a UsageError if it has no ceiling. `meter` may be null.
  Attacker(DevicePtr device, DevicePtr trusted, Catalogue catalogue,
           std::shared_ptr<PowerMeter> meter);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] bool is_present() const { return device_ != nullptr; }
  // Over every attack that is known, trade-offs included.
  [[nodiscard]] const Ceiling& ceiling(const Params& params);
  // A record whose rate is the ceiling.
  [[nodiscard]] Record modelled(const ParamsPtr& params, const Options& options);
  // Nothing for a modelled card.
  [[nodiscard]] std::optional<Record> measured(const ParamsPtr& params, const Options& options,
                                               const Environment& environment);

 private:
  DeviceInfo info_;
  Catalogue catalogue_;
  std::optional<Card> card_;
  DevicePtr device_;
  DevicePtr trusted_;
  std::shared_ptr<PowerMeter> meter_;
  std::optional<Probes> probes_;
  std::map<std::string, Ceiling> ceilings_;
};

}  // namespace gpubench::advice
