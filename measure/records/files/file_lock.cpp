#include "measure/records/files/file_lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace gpubench {
namespace {

// These locks belong to the open file, so closing another descriptor of it does not drop them.
bool set_lock(int descriptor, int command, short type, std::int64_t offset) {
  flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1, .l_pid = 0};
  while (fcntl(descriptor, command, &range) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

}  // namespace

FileLock::FileLock(int descriptor, std::int64_t offset, Mode mode,
                   const std::function<void()>& on_wait)
    : descriptor_(descriptor), offset_(offset) {
  const short type = mode == Mode::shared ? F_RDLCK : F_WRLCK;
  held_ = set_lock(descriptor, F_OFD_SETLK, type, offset);
  if (held_ || (errno != EAGAIN && errno != EACCES)) return;
  if (on_wait) on_wait();
  held_ = set_lock(descriptor, F_OFD_SETLKW, type, offset);
}

FileLock::~FileLock() {
  if (held_) set_lock(descriptor_, F_OFD_SETLK, F_UNLCK, offset_);
}

}  // namespace gpubench
