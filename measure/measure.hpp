#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/clock.hpp"
#include "core/device.hpp"
#include "core/disk_cache.hpp"
#include "core/host.hpp"
#include "core/power.hpp"
#include "measure/ceiling/cards.hpp"
#include "measure/checker.hpp"
#include "measure/records/record.hpp"

namespace gpubench {

// CPU time so far of everything but this process.
inline double others_cpu_seconds() { return host::busy_cpu_seconds() - host::own_cpu_seconds(); }

// What measurements use besides the device. Tests script it.
struct Environment {
  Catalogue catalogue{};
  DiskCache tunings{""};  // the program passes DiskCache::for_user("tunings")
  // Told what is being done now, such as "tuning four-lane" or "rate, sample 3".
  std::function<void(const std::string&)> progress = [](const std::string&) {};
  Clock clock = wall_clock;
  Clock others_cpu = others_cpu_seconds;
  std::uint64_t host_cores = host::cores();
};

// Makes the records of one sweep. A fault of the device never throws: it is the record's status.
// A kernel that the device lacks makes the point infeasible. A UsageError passes through.
class Measurer {
 public:
  explicit Measurer(Options options, Environment environment = {})
      : options_(std::move(options)), environment_(std::move(environment)) {}

  // What is known of a record before any work.
  [[nodiscard]] Record blank(const DeviceInfo& device, const ParamsPtr& params, Role role) const;
  // Latency and all-core rate, cold and warm; only cold for someone else's code. The
  // options' kernel, batch and memory cap are the attacker's, and do not apply.
  Record defender(Device& device, const ParamsPtr& params, Checker& checker);
  // Tunes, then measures the winner afresh. `meter` may be null.
  Record attacker(Device& device, const ParamsPtr& params, Checker& checker,
                  PowerMeter* meter = nullptr);

 private:
  Options options_;
  Environment environment_;
  std::map<std::string, std::optional<Probes>> probes_;  // by device id: once a sweep is enough
};

}  // namespace gpubench
