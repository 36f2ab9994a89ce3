#pragma once

#include <cstdint>
#include <string>

// What the operating system says of this machine. `root` lets tests supply /proc and /sys.
namespace gpubench::host {

struct FreeMemory {
  std::uint64_t bytes;
  std::string limit;  // what sets it: "the host", "the cgroup limit", ...
};

FreeMemory free_memory(const std::string& root = "");
// Those in this process's affinity mask, which `busy_cpu_seconds` watches.
std::uint64_t visible_cores();
// The cores that this process may use, under its affinity mask and its cgroup's quota: 0.5, say.
double core_share(const std::string& root = "");
// The whole ones among them, and at least one.
std::uint64_t cores(const std::string& root = "");

std::uint64_t total_memory();
std::string cpu_name();
// Of the first core, as Linux tells them. On Arm, the first two are the implementer and the part.
std::string cpu_family();
std::string cpu_model();
std::string cpu_caches();  // "L1 32K, L2 512K, L3 32768K", for data
std::string name();
std::string operating_system();
// The kernel's mode for transparent huge pages: always, madvise or never.
std::string huge_pages();

// CPU time so far of this process and the children it has waited for.
double own_cpu_seconds();
// CPU time so far of everything on the cores that this process may use, and time stolen from them.
double busy_cpu_seconds();

// That of the file which this code was loaded from: the program, or the Python module.
std::string program_folder();

// An environment variable, or an empty string.
std::string environment(const char* variable);

}  // namespace gpubench::host
