#include <gmock/gmock.h>

#include "commands/report/run.hpp"
#include "measure/explanation.hpp"
#include "schemes/list.hpp"
#include "tests/measure/scripted.hpp"

namespace gpubench {
namespace {

using testing::HasSubstr;

// 64 hashes a second, at first in a small part of the memory and the bandwidth.
class Explained : public Scripted {
 protected:
  Explained() {
    device.description.memory_bytes = 80 * GiB;
    device.description.compute_units = 1;
    device.description.clock_hertz = 1e9;
    device.description.bytes_per_second = 1e12;
    device.places = 64;
    device.traffic_bytes = 1e9;
    device.seconds = [](const Request& request) {
      return real(divide_up(request.tuning.batch, 64));
    };
  }

  Explanation explanation(PowerMeter* meter = nullptr) {
    return attack(meter).figures.value().explanation.value();
  }
};

TEST_F(Explained, CyclesAreThoseOfOneChainAtTheClockThatWasRead) {
  const double steps = 2 * 64 * 256;
  const Explanation stated = explanation();
  EXPECT_EQ(stated.resident, 64U);
  EXPECT_EQ(stated.traffic_bytes_per_second, 64e9);
  EXPECT_DOUBLE_EQ(stated.cycles_per_step, 1e9 / steps);
  EXPECT_EQ(stated.clock_source, "stated");

  params = lyra2({{"threads", "2"}});
  FakeMeter meter;
  meter.reading = {.core_megahertz = 500};
  const Explanation read = explanation(&meter);
  EXPECT_NEAR(read.cycles_per_step, 0.5e9 / (steps / 2), 1e-6);
  EXPECT_EQ(read.clock_source, "nvml");
}

TEST_F(Explained, ScryptsStepsIncludeThoseComputedAgain) {
  params = find_scheme("scrypt").parse({{"mcost", "1024"}});
  device.offered = {{.kernel = "plain", .keep = 2}};
  EXPECT_DOUBLE_EQ(explanation().cycles_per_step, 1e9 / (2.5 * 1024 * 16));
}

TEST_F(Explained, NamesTheLimitThatIsReached) {
  EXPECT_EQ(explanation().held_by, "places");
  options.batch = 8;
  EXPECT_EQ(explanation().held_by, "batch");
  options.batch = 128;
  EXPECT_EQ(explanation().held_by, "places");
  options.batch = 0;
  options.memory_cap = 8 * params->memory_bytes();
  EXPECT_EQ(explanation().held_by, "memory");
  device.description.clock_hertz = 8 * params->cost().operations / 128 / 0.5;
  EXPECT_EQ(explanation().held_by, "instructions");
  device.probes = [] { return Probes{.copy_bytes_per_second = 1e10}; };
  EXPECT_EQ(explanation().held_by, "traffic");
  EXPECT_THAT(explanation().reason, HasSubstr("80% of the probed copy bandwidth"));
}

TEST_F(Explained, IsInTheTableForAGpuOnly) {
  const std::string table = to_text(report::run_blocks({.records = std::vector{attack()}}));
  EXPECT_THAT(table, HasSubstr("64 hashes resident; 64 GB/s"));
  EXPECT_THAT(table, HasSubstr("held below the ceiling by on-chip places"));
  device.description.kind = DeviceKind::cpu;
  EXPECT_FALSE(attack().figures.value().explanation);
}

}  // namespace
}  // namespace gpubench
