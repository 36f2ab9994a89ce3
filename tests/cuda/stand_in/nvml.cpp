// NVML for the first stand-in card, with made-up readings. It has only the older name for the
// throttling call, as drivers before 535 do.
#include "cuda/nvml.hpp"

#include <string_view>

#include "tests/cuda/stand_in/settings.hpp"

struct NvmlDevice {};

namespace {

constexpr int uninitialised = 1;
constexpr int not_supported = 3;
constexpr int not_found = 6;

int initialisations = 0;

int status(bool supported = true) {
  if (initialisations == 0) return uninitialised;
  return supported ? 0 : not_supported;
}

}  // namespace

int nvmlInit_v2() {
  ++initialisations;
  return 0;
}

int nvmlShutdown() {
  if (initialisations == 0) return uninitialised;
  --initialisations;
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, NvmlDevice** device) {
  static NvmlDevice only;
  if (std::string_view(address) != "0000:3b:00.0") return not_found;
  *device = &only;
  return status();
}

int nvmlDeviceGetFieldValues(NvmlDevice* /*device*/, int count, NvmlField* fields) {
  for (int i = 0; i < count; ++i) {
    fields[i].status = status(fields[i].id == 186 && stand_in::setting("POWER", 2) >= 2);
    fields[i].type = 1;
    fields[i].value.narrow = 312'500;
  }
  return status();
}

int nvmlDeviceGetPowerUsage(NvmlDevice* /*device*/, unsigned* milliwatts) {
  *milliwatts = 250'000;
  return status(stand_in::setting("POWER", 2) >= 1);
}

int nvmlDeviceGetClockInfo(NvmlDevice* /*device*/, int clock, unsigned* megahertz) {
  *megahertz = clock == 1 ? 1755 : 2619;
  return status(clock == 1 || clock == 2);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(NvmlDevice* /*device*/, std::uint64_t* reasons) {
  *reasons = static_cast<std::uint64_t>(stand_in::setting("THROTTLING", 0));
  return status();
}
