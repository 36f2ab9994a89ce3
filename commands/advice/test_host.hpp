#pragma once

#include "commands/advice/logins.hpp"
#include "commands/advice/timings.hpp"
#include "core/host.hpp"
#include "measure/measure.hpp"

namespace gpubench::advice {

// What the searches of one run have found out, for those that follow.
struct KnownTimings {
  std::map<std::string, Timings> by_device_and_family;
  std::map<const Scheme*, const LibraryUse*> fastest_library;
};

// The machine that logins are measured on. Tests script it.
struct TestHost {
  DevicePtr defender{};
  // Whether each scheme's advice is for its fastest library, where one is installed.
  bool leads_with_libraries = false;
  // Code that shares nothing with the defender's, and is quick enough to check every login.
  std::function<DevicePtr(const DeviceInfo& defender, const Scheme&)> checker_for{};
  // Opens a lib: device, or a stack's worker. With none, no library is timed.
  std::function<DevicePtr(const std::string& id)> open_library{};
  Environment environment{};
  // Those that `others_cpu` covers. A container sees more than its quota lets it use.
  std::uint64_t visible_cores = 1;
  bool has_whole_core = true;  // or this process runs under a smaller quota
  Sleep sleep = sleep_for;
  host::FreeMemory free_memory = host::free_memory();
  std::uint64_t seed = 1;
  double patience_seconds = 0;            // as in Options
  std::shared_ptr<KnownTimings> known{};  // null for a run with one budget
};

}  // namespace gpubench::advice
