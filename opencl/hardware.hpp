#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/device.hpp"
#include "gpu/runtime.hpp"
#include "opencl/api.hpp"

namespace gpubench::opencl {

// What a driver says of one device. None of it needs a context.
class Hardware {
 public:
  Hardware(const Api& api, cl_platform_id platform, cl_device_id device)
      : api_(std::make_shared<Api>(api)), platform_(platform), device_(device) {}

  [[nodiscard]] const Api& api() const { return *api_; }
  [[nodiscard]] cl_platform_id platform() const { return platform_; }
  [[nodiscard]] cl_device_id device() const { return device_; }

  // Why the kernels cannot run here, or an empty string.
  [[nodiscard]] std::string obstacle() const;
  [[nodiscard]] DeviceKind kind() const;
  [[nodiscard]] DeviceInfo info(const std::string& id) const;
  // With no shuffle; only a trial can tell whether there is one.
  [[nodiscard]] gpu::Limits limits() const;
  // An estimate, given what this process holds: OpenCL has no portable way to ask.
  [[nodiscard]] std::uint64_t free_bytes(std::uint64_t held) const;
  // The driver's own count, which only AMD's has.
  [[nodiscard]] std::optional<std::uint64_t> stated_free_bytes() const;
  // Whether the driver, unasked, puts a buffer in host memory when the card has no room for it.
  [[nodiscard]] bool spills_to_host() const;

  [[nodiscard]] bool has_extension(std::string_view name) const;
  // As 120 for OpenCL 1.2.
  [[nodiscard]] unsigned version() const;
  // As 90 for 9.0; 0 on other makers' devices.
  [[nodiscard]] unsigned nvidia_capability() const;
  [[nodiscard]] std::string platform_name() const;
  // Changes whenever a compiled program may no longer fit.
  [[nodiscard]] std::string compiler_identity() const;

 private:
  template <class Value>
  [[nodiscard]] std::optional<Value> query(cl_device_info what) const;
  [[nodiscard]] std::string text(cl_device_info what) const;
  [[nodiscard]] std::string platform_text(cl_platform_info what) const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string pci_address() const;
  [[nodiscard]] std::uint64_t shared_bytes_per_unit() const;

  std::shared_ptr<const Api> api_;
  cl_platform_id platform_;
  cl_device_id device_;
};

}  // namespace gpubench::opencl
