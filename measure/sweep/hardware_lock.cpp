#include "measure/sweep/hardware_lock.hpp"

#include <map>

#include "core/host.hpp"

namespace gpubench::sweep {

HardwareLock::HardwareLock(const RecordFile& file, std::span<const DeviceInfo> devices,
                           const std::function<void()>& on_wait) {
  using Mode = FileLock::Mode;
  const std::string host = host::name();
  // In the order of their names, which every run shares, so that two cannot wait for each other.
  std::map<std::string, Mode> wanted;
  for (const DeviceInfo& device : devices) {
    if (device.api == "model") {
      wanted["models"] = Mode::exclusive;
    } else if (device.kind == DeviceKind::cpu) {
      wanted[host] = Mode::exclusive;
    } else {
      wanted.try_emplace(host, Mode::shared);
      wanted[host + " " + (device.pci_address.empty() ? device.id : device.pci_address)] =
          Mode::exclusive;
    }
  }
  for (const auto& [name, mode] : wanted) {
    // The system's locks are not fair. Without this queue, a run could take every turn.
    const FileLock queue = file.lock("queue for " + name, Mode::exclusive, on_wait);
    // NOLINTNEXTLINE(modernize-make-unique): a lock cannot be moved
    locks_.push_back(std::unique_ptr<FileLock>(new FileLock(file.lock(name, mode, on_wait))));
  }
}

}  // namespace gpubench::sweep
