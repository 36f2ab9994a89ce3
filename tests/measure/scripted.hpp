#pragma once

#include <gtest/gtest.h>

#include "measure/measure.hpp"
#include "measure/tuner.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench {

// A device, a trusted device and a clock, all scripted.
class Scripted : public testing::Test {
 protected:
  Scripted() {
    trusted->description.id = "trusted";
    trusted->seconds = [](const Request&) { return 0.001; };
  }

  Record attack(PowerMeter* meter = nullptr) {
    return Measurer(options, environment).attacker(device, params, checker, meter);
  }
  Record defend() { return Measurer(options, environment).defender(device, params, checker); }
  Tuned search(double budget = 5) { return tune(device, params, options, environment, budget); }

  void become_cpu() {
    device.description = {.id = "cpu", .name = "Fake", .api = "native"};
    device.preferred_batch = environment.host_cores;
    device.reuses_slots = true;
  }

  static std::vector<std::string> flags_of(const Record& record) {
    std::vector<std::string> flags;
    for (const Warning& warning : record.warnings) flags.push_back(warning.flag);
    return flags;
  }

  double now = 0;
  FakeDevice device{now};
  std::shared_ptr<FakeDevice> trusted = std::make_shared<FakeDevice>(now);
  Clock clock = [this] { return now; };
  Checker checker{trusted, clock};
  Environment environment{.clock = clock, .others_cpu = [] { return 0.0; }, .host_cores = 4};
  Options options;
  ParamsPtr params = lyra2();
};

}  // namespace gpubench
