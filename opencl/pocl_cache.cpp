#include "opencl/pocl_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

#include "core/disk_cache.hpp"
#include "core/host.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

// Whether the folder can be written, or else made.
bool is_usable(std::string folder) {
  while (access(folder.c_str(), W_OK | X_OK) != 0) {
    const std::size_t slash = folder.find_last_of('/');
    if (errno != ENOENT || folder.size() < 2) return false;
    folder = slash == std::string::npos ? "." : folder.substr(0, slash == 0 ? 1 : slash);
  }
  return true;
}

// PoCL runs the code that it finds in its cache, so nobody else may have made the folder.
bool is_private(const std::string& folder) {
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & 0777U) == 0700;
}

std::string cache_folder() {
  std::string chosen = host::environment("POCL_CACHE_DIR");
  if (!chosen.empty()) return chosen;
  const std::string base = DiskCache::user_folder();
  return base.empty() ? "" : base + "/pocl/kcache";
}

}  // namespace

std::string pocl_cache_remedy() {
  return "if PoCL's cache of kernels is damaged, delete " + printable(cache_folder()) +
         " and run again";
}

void name_pocl_cache_on_a_crash() {
  static const std::string message =
      "error: a crash while PoCL was in use; " + pocl_cache_remedy() + "\n";
  for (const int crash : {SIGABRT, SIGBUS, SIGILL, SIGSEGV}) {
    std::signal(crash, [](int) {
      [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
      _exit(1);
    });
  }
}

void give_pocl_a_cache() {
  if (!host::environment("POCL_CACHE_DIR").empty()) return;
  if (!cache_folder().empty() && is_usable(cache_folder())) return;

  const std::string temporary = host::environment("TMPDIR");
  std::string folder = (temporary.empty() ? "/tmp" : temporary) + "/lyra2-gpubench-pocl-" +
                       std::to_string(geteuid());
  mkdir(folder.c_str(), 0700);
  if (!is_private(folder)) {
    folder += "-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) return;
  }
  setenv("POCL_CACHE_DIR", folder.c_str(), 1);
}

}  // namespace gpubench
