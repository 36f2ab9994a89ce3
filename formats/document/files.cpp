#include "formats/document/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace gpubench {

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void replace_file(const std::string& path, std::string_view text) {
  // A link stays a link, and a pipe or a device is written to as it is.
  std::error_code absent;
  const std::filesystem::path resolved = std::filesystem::canonical(path, absent);
  const std::string target = absent ? path : resolved.string();
  struct stat old{};
  const bool exists = stat(target.c_str(), &old) == 0;
  const bool in_place = exists && !S_ISREG(old.st_mode);
  const std::string draft = in_place ? target : fmt::format("{}.{}.tmp", target, getpid());

  const int file =
      open(draft.c_str(), O_WRONLY | O_CLOEXEC | (in_place ? 0 : O_CREAT | O_EXCL), 0666);
  bool done = file >= 0 && write_all(file, text);
  if (done && !in_place) {
    if (exists) fchmod(file, old.st_mode & 0777U);
    done = fsync(file) == 0 && std::rename(draft.c_str(), target.c_str()) == 0;
  }
  const int cause = errno;
  if (file >= 0) close(file);
  if (done) return;
  if (file >= 0 && !in_place) unlink(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

}  // namespace gpubench
