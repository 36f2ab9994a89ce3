#pragma once

#include <cstdint>
#include <functional>

namespace gpubench {

// Holds one byte of an open file against other processes, until it is destroyed or the process
// dies. The byte need not exist, so its offset can stand for any resource.
class FileLock {
 public:
  enum class Mode : std::uint8_t { shared, exclusive };

  // Waits for the byte, and calls `on_wait` first if it has to.
  FileLock(int descriptor, std::int64_t offset, Mode mode,
           const std::function<void()>& on_wait = {});
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // False on a file system with no locks, as some network mounts are.
  [[nodiscard]] bool held() const { return held_; }

 private:
  int descriptor_;
  std::int64_t offset_;
  bool held_ = false;
};

}  // namespace gpubench
