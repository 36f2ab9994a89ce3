#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "measure/records/files/record_file.hpp"

namespace gpubench::sweep {

// Runs that share a file take turns on a host's hardware, so that neither slows the other's
// measurement or repeats it. A CPU is measured with the whole host idle; a GPU needs only itself.
class HardwareLock {
 public:
  HardwareLock(const RecordFile& file, std::span<const DeviceInfo> devices,
               const std::function<void()>& on_wait);

 private:
  std::vector<std::unique_ptr<FileLock>> locks_;
};

}  // namespace gpubench::sweep
