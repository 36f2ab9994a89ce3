#include "core/host.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace gpubench::host {
namespace {

// The rest of the first line that starts with `label`.
std::string text_after(const std::string& path, std::string_view label = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(label)) return line.substr(label.size());
  }
  return {};
}

// Under the first of the labels that this kind of processor has.
std::string cpu_fact(std::initializer_list<std::string_view> labels) {
  for (const std::string_view label : labels) {
    const std::string line = text_after("/proc/cpuinfo", label);
    if (!line.empty()) return std::string(trimmed(line.substr(line.find(':') + 1)));
  }
  return {};
}

// Nothing for a missing file, and for "max" and "-1", which cgroups use for no limit.
std::optional<std::uint64_t> number_after(const std::string& path, std::string_view label = "") {
  std::int64_t value = -1;
  if (std::istringstream(text_after(path, label)) >> value && value >= 0) return value;
  return std::nullopt;
}

// This process's cgroup folders for one controller, versions 1 and 2, each with its ancestors:
// a limit anywhere above applies too.
std::vector<std::string> cgroup_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() < 3) continue;
    const bool unified = parts[1].empty();
    if (!unified && std::ranges::count(split(parts[1], ','), controller) == 0) continue;
    std::string folder = root + "/sys/fs/cgroup/" + (unified ? "" : controller);
    for (const std::string& step : split(line.substr(parts[0].size() + parts[1].size() + 2), '/')) {
      folder += step + "/";
      folders.push_back(folder);
    }
  }
  return folders;
}

std::uint64_t cgroup_room(const std::string& folder) {
  const auto room = [&](const char* limit, const char* usage, const char* reclaimable) {
    const auto most = number_after(folder + limit);
    if (!most) return unlimited;
    const std::uint64_t held =
        saturating_difference(number_after(folder + usage).value_or(0),
                              number_after(folder + "memory.stat", reclaimable).value_or(0));
    return saturating_difference(*most, held);
  };
  return std::min(room("memory.max", "memory.current", "inactive_file "),
                  room("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "));
}

double cgroup_cores(const std::string& folder) {
  std::uint64_t quota = 0;
  std::uint64_t period = 0;
  if (!(std::istringstream(text_after(folder + "cpu.max")) >> quota >> period)) {
    quota = number_after(folder + "cpu.cfs_quota_us").value_or(0);
    period = number_after(folder + "cpu.cfs_period_us").value_or(0);
  }
  return quota == 0 || period == 0 ? real(unlimited) : real(quota) / real(period);
}

cpu_set_t allowed_cpus() {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(0, sizeof set, &set);
  return set;
}

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

FreeMemory free_memory(const std::string& root) {
  const auto available = number_after(root + "/proc/meminfo", "MemAvailable:");
  FreeMemory least{available ? *available * KiB : total_memory(), "the host"};
  const auto lower_to = [&](std::uint64_t bytes, const char* limit) {
    if (bytes < least.bytes) least = {bytes, limit};
  };
  for (const std::string& folder : cgroup_folders(root, "memory")) {
    lower_to(cgroup_room(folder), "the cgroup limit");
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    const std::uint64_t used = number_after("/proc/self/status", "VmSize:").value_or(0) * KiB;
    lower_to(saturating_difference(address_space.rlim_cur, used), "the limit of ulimit -v");
  }
  return least;
}

std::uint64_t visible_cores() {
  const cpu_set_t set = allowed_cpus();
  return static_cast<std::uint64_t>(std::max(CPU_COUNT(&set), 1));
}

double core_share(const std::string& root) {
  double count = real(visible_cores());
  for (const std::string& folder : cgroup_folders(root, "cpu")) {
    count = std::min(count, cgroup_cores(folder));
  }
  return count;
}

std::uint64_t cores(const std::string& root) {
  return std::max<std::uint64_t>(static_cast<std::uint64_t>(core_share(root)), 1);
}

std::uint64_t total_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::string cpu_name() {
  const std::string name = cpu_fact({"model name"});
  return name.empty() ? std::string(system_names().machine) + " CPU" : name;
}

std::string cpu_family() { return cpu_fact({"cpu family", "CPU implementer"}); }
std::string cpu_model() { return cpu_fact({"model\t", "CPU part"}); }

std::string cpu_caches() {
  std::vector<std::string> caches;
  for (int index = 0;; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const std::string size = text_after(folder + "/size");
    if (size.empty()) return join(caches);
    if (text_after(folder + "/type") != "Instruction")
      caches.push_back("L" + text_after(folder + "/level") + " " + size);
  }
}

std::string name() { return system_names().nodename; }

std::string operating_system() {
  const utsname names = system_names();
  return join({names.sysname, names.release, names.machine}, " ");
}

std::string huge_pages() {
  const std::string modes = text_after("/sys/kernel/mm/transparent_hugepage/enabled");
  const std::size_t open = modes.find('[');
  return open == std::string::npos ? "never" : modes.substr(open + 1, modes.find(']') - open - 1);
}

double own_cpu_seconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    }
  }
  return seconds;
}

double busy_cpu_seconds() {
  const cpu_set_t allowed = allowed_cpus();
  double busy_ticks = 0;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    std::istringstream columns(line.substr(3));
    std::size_t cpu = 0;
    if (line.starts_with("cpu ") || !(columns >> cpu) || !CPU_ISSET(cpu, &allowed)) continue;
    double ticks = 0;
    // user, nice, system, idle, iowait, irq, softirq, steal
    for (const int counts : {1, 1, 1, 0, 0, 1, 1, 1}) {
      if (columns >> ticks) busy_ticks += counts * ticks;
    }
  }
  return busy_ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

std::string program_folder() {
  Dl_info info{};
  void* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&allowed_cpus), &info, &map, RTLD_DL_LINKMAP);
  // The loader has no name for the program itself.
  const std::string file = map != nullptr ? static_cast<link_map*>(map)->l_name : "";
  std::error_code gone;
  return std::filesystem::canonical(file.empty() ? "/proc/self/exe" : file, gone).parent_path();
}

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

}  // namespace gpubench::host
