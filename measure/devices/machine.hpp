#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace gpubench {

inline constexpr std::string_view model_prefix = "model:";

// The devices of this machine. A GPU API is loaded only when something asks for it.
class Machine {
 public:
  using Discover = Backend (*)();
  struct Api {
    std::string name;
    Discover discover;
  };

  // CUDA, then OpenCL. A card that both can see is driven by the earlier.
  Machine();
  explicit Machine(std::vector<Api> apis) : apis_(std::move(apis)) {}

  // Takes what --device takes, but for model:CARD, which computes nothing. Throws a UsageError.
  DevicePtr open(const std::string& id);

  // One for each instruction set that this processor can run.
  static std::vector<DevicePtr> cpus();
  // The code that checks `device`: AVX2, or the reference if that may share its code or is missing.
  static DevicePtr checker_for(const DeviceInfo& device, const Scheme& scheme);

  std::vector<Backend> backends();
  // Each piece of hardware behind the APIs, with every way of reaching it, the preferred one first.
  std::vector<std::vector<DevicePtr>> hardware();

 private:
  const Backend& backend(const Api& api);
  DevicePtr open_through(const Api& api, const std::string& id);
  DevicePtr open_at(const std::string& address, const std::string& id);

  std::vector<Api> apis_;
  std::map<std::string, Backend> discovered_;
};

// "no driver (why); what to do"
std::string explain(const Backend& backend);

// Whether --kernel takes this name on this device, for any scheme.
bool has_kernel(const Device& device, const std::string& kernel);
// Throws a UsageError, listing the names, unless one of the devices has each.
void require_kernels(const std::vector<DevicePtr>& devices, const std::vector<std::string>& kernels,
                     std::string_view key = "kernel");

}  // namespace gpubench
