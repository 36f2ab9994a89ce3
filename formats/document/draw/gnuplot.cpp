#include "formats/document/draw/gnuplot.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/text.hpp"
#include "formats/document/files.hpp"

namespace gpubench {
namespace {

[[noreturn]] void cannot_start(int cause) {
  if (cause == ENOENT) {
    throw DrawingError(
        "figures need gnuplot, which is not on the PATH; on Debian or Ubuntu, install gnuplot-nox");
  }
  throw DrawingError(fmt::format("cannot start gnuplot: {}", std::strerror(cause)));
}

// Unlike a pipe it never fills, so neither side waits for the other.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text = "") : file_(memfd_create("gnuplot", MFD_CLOEXEC)) {
    if (file_ < 0 || !write_all(file_, text) || lseek(file_, 0, SEEK_SET) != 0) cannot_start(errno);
  }
  ~MemoryFile() { close(file_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  [[nodiscard]] int descriptor() const { return file_; }

  [[nodiscard]] std::string text() const {
    std::string all;
    std::array<char, 16384> part{};
    for (;;) {
      const ssize_t got = pread(file_, part.data(), part.size(), static_cast<off_t>(all.size()));
      if (got <= 0) return all;
      all.append(part.data(), static_cast<std::size_t>(got));
    }
  }

 private:
  int file_;
};

}  // namespace

std::string gnuplot_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    const bool plain =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == ' ';
    // After a zero gnuplot reads three more digits, so a digit that follows stays apart.
    out += plain ? std::string(1, c) : fmt::format("\\0{:03o}", static_cast<unsigned char>(c));
  }
  return out + '"';
}

std::string run_gnuplot(std::string_view script) {
  const MemoryFile input(script);
  const MemoryFile output;
  const MemoryFile errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  std::string program = "gnuplot";
  std::string no_start_up_files = "--default-settings";
  const std::array<char*, 3> words{program.data(), no_start_up_files.data(), nullptr};
  pid_t child = 0;
  const int cause = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) cannot_start(cause);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  std::string drawing = output.text();
  if (status == 0 && !drawing.empty()) return drawing;
  const std::string last_line = split(trimmed(errors.text()), '\n').back();
  throw DrawingError("gnuplot failed: " + (last_line.empty() ? "it gave no reason"
                                                             : shortened(trimmed(last_line), 200)));
}

}  // namespace gpubench
