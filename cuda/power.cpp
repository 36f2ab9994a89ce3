#include <array>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/shared_library.hpp"
#include "cuda/backend.hpp"
#include "cuda/nvml.hpp"

namespace gpubench::cuda {
namespace {

constexpr int core_clock = 1;                 // NVML_CLOCK_SM
constexpr int memory_clock = 2;               // NVML_CLOCK_MEM
constexpr std::uint32_t instant_power = 186;  // NVML_FI_DEV_POWER_INSTANT
constexpr int narrow_field = 1;               // NVML_VALUE_TYPE_UNSIGNED_INT

// Being idle, and clocks that the owner has set, are left out: neither is throttling.
constexpr std::array<std::pair<std::uint64_t, std::string_view>, 6> throttle_reasons{{
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x10, "sync boost"},
    {0x20, "temperature"},
    {0x40, "hardware thermal slowdown"},
    {0x80, "power brake"},
}};

struct Nvml {
  using ReadReasons = decltype(::nvmlDeviceGetCurrentClocksEventReasons);

  SharedLibrary library{"LYRA2_GPUBENCH_NVML", {"libnvidia-ml.so.1"}};
  GPUBENCH_IMPORT(nvmlInit_v2);
  GPUBENCH_IMPORT(nvmlShutdown);
  GPUBENCH_IMPORT(nvmlDeviceGetHandleByPciBusId_v2);
  GPUBENCH_IMPORT(nvmlDeviceGetFieldValues);
  GPUBENCH_IMPORT(nvmlDeviceGetPowerUsage);
  GPUBENCH_IMPORT(nvmlDeviceGetClockInfo);
  ReadReasons* read_reasons = find_read_reasons();

  // Newer drivers have renamed it, and deprecated the old name.
  [[nodiscard]] ReadReasons* find_read_reasons() const {
    try {
      return library.function<ReadReasons>("nvmlDeviceGetCurrentClocksEventReasons");
    } catch (const DeviceError&) {
      return library.function<ReadReasons>("nvmlDeviceGetCurrentClocksThrottleReasons");
    }
  }
};

// Owns one of NVML's counted initialisations.
class NvmlMeter final : public PowerMeter {
 public:
  explicit NvmlMeter(Nvml nvml) : nvml_(std::move(nvml)) {}
  ~NvmlMeter() override { nvml_.nvmlShutdown(); }
  NvmlMeter(const NvmlMeter&) = delete;
  NvmlMeter& operator=(const NvmlMeter&) = delete;

  bool attach(const std::string& pci_address) {
    return nvml_.nvmlDeviceGetHandleByPciBusId_v2(pci_address.c_str(), &device_) == 0;
  }

  std::optional<PowerReading> read() override {
    const std::optional<unsigned> power = milliwatts();
    if (!power) return {};
    PowerReading reading{.watts = *power / 1e3,
                         .core_megahertz = megahertz(core_clock),
                         .memory_megahertz = megahertz(memory_clock)};
    if (std::uint64_t reasons = 0; nvml_.read_reasons(device_, &reasons) == 0) {
      for (const auto& [bit, name] : throttle_reasons) {
        if ((reasons & bit) != 0) reading.throttling.emplace_back(name);
      }
    }
    return reading;
  }

 private:
  // On recent cards the plain call is a mean over the last second, which would mix the idle time
  // before a short run into its watts.
  [[nodiscard]] std::optional<unsigned> milliwatts() const {
    NvmlField field{};
    field.id = instant_power;
    if (nvml_.nvmlDeviceGetFieldValues(device_, 1, &field) == 0 && field.status == 0 &&
        field.type == narrow_field) {
      return field.value.narrow;
    }
    unsigned mean = 0;
    if (nvml_.nvmlDeviceGetPowerUsage(device_, &mean) != 0) return {};
    return mean;
  }

  [[nodiscard]] double megahertz(int clock) const {
    unsigned value = 0;
    return nvml_.nvmlDeviceGetClockInfo(device_, clock, &value) == 0 ? value : 0;
  }

  Nvml nvml_;
  NvmlDevice* device_ = nullptr;
};

}  // namespace

std::unique_ptr<PowerMeter> open_power_meter(const std::string& pci_address) {
  if (pci_address.empty()) return nullptr;
  try {
    Nvml nvml;
    if (nvml.nvmlInit_v2() != 0) return nullptr;
    auto meter = std::make_unique<NvmlMeter>(std::move(nvml));
    if (!meter->attach(pci_address)) return nullptr;
    return meter;
  } catch (const DeviceError&) {
    return nullptr;
  }
}

}  // namespace gpubench::cuda
