#include "cuda/card.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace gpubench::cuda {

Card describe_card(const Driver& driver, int ordinal) {
  Card card;
  DeviceInfo& info = card.info;
  info.id = "cuda:" + std::to_string(ordinal);
  const std::string action = "describing " + info.id;
  driver.check(driver.cuDeviceGet(&card.handle, ordinal), action);

  const auto required = [&](CUdevice_attribute attribute) {
    int value = 0;
    driver.check(driver.cuDeviceGetAttribute(&value, attribute, card.handle), action);
    return static_cast<std::uint64_t>(value);
  };
  // NVIDIA is retiring some attributes, the clocks first, and no kernel needs these.
  const auto if_known = [&](CUdevice_attribute attribute) -> std::uint64_t {
    int value = 0;
    const CUresult result = driver.cuDeviceGetAttribute(&value, attribute, card.handle);
    return result == CUDA_SUCCESS ? static_cast<std::uint32_t>(value) : 0;
  };

  std::array<char, 256> name{};
  driver.check(driver.cuDeviceGetName(name.data(), static_cast<int>(name.size() - 1), card.handle),
               action);
  std::size_t memory_bytes = 0;
  driver.check(driver.cuDeviceTotalMem(&memory_bytes, card.handle), action);

  info.name = name.data();
  info.kind = DeviceKind::gpu;
  info.api = "cuda";
  info.driver = "CUDA " + driver.version_text();
  info.pci_address = fmt::format(
      "{:04x}:{:02x}:{:02x}.0", if_known(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
      required(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID), required(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID));
  info.memory_bytes = memory_bytes;
  info.compute_units = required(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  info.clock_hertz = 1e3 * real(if_known(CU_DEVICE_ATTRIBUTE_CLOCK_RATE));
  // The clock is in kilohertz, the bus in bits, and data moves on both edges.
  info.bytes_per_second = 2e3 * real(if_known(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)) *
                          real(if_known(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)) / 8;
  info.cache_bytes = if_known(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  info.shared_bytes_per_unit = required(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);

  card.limits.group_size = required(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  card.limits.shared_bytes =
      std::max(required(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
               if_known(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
  card.limits.shuffle_width = required(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  card.limits.free_warps = true;
  card.architecture = static_cast<int>(10 * required(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                       required(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  card.reserved_shared_bytes = if_known(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  return card;
}

}  // namespace gpubench::cuda
