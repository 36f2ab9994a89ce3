#include "devices/foreign/run_program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cstdio>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "devices/foreign/channel.hpp"
#include "devices/foreign/printed_hash.hpp"

namespace gpubench::foreign {
namespace {

// Room for the longest hash in the wordiest form.
constexpr std::uint64_t most_output_bytes = 8 * MiB;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
  std::string text;
};

// Unlike a pipe, this cannot fill up if the program never reads it.
Descriptor file_holding(const std::string& text) {
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text)) {
    fail_to("write the program's standard input");
  }
  return file;
}

pid_t start(std::span<const std::string> words, const std::array<int, 3>& streams) {
  std::vector<std::string> copies(words.begin(), words.end());
  std::vector<char*> arguments;
  arguments.reserve(copies.size() + 1);
  for (std::string& word : copies) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // Not posix_spawn: its child shares our whole memory at first, which would count as its peak.
  const pid_t child = fork();
  if (child < 0) fail_to("start a process");
  if (child > 0) return child;
  int target = 0;
  for (const int stream : streams) dup2(stream, target++);
  execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  _exit(127);
}

bool has_ended(pid_t child) {
  siginfo_t info{};
  waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid == child;
}

void read_some(Pipe& pipe) {
  std::array<char, 4096> chunk{};
  const ssize_t count = read(pipe.reader.get(), chunk.data(), chunk.size());
  if (count <= 0) {
    pipe.reader = Descriptor();
    return;
  }
  pipe.text.append(chunk.data(), static_cast<std::size_t>(count));
  if (pipe.text.size() > most_output_bytes) {
    throw DeviceError(fmt::format("the program printed over {}", format_size(most_output_bytes)));
  }
}

void collect(pid_t child, Pipe& output, Pipe& errors) {
  // A process that the program leaves behind can keep the pipes open.
  constexpr int milliseconds_between_looks = 20;
  bool ended = false;
  while (output.reader.get() >= 0 || errors.reader.get() >= 0) {
    std::array<pollfd, 2> waits{
        {{output.reader.get(), POLLIN, 0}, {errors.reader.get(), POLLIN, 0}}};
    if (poll(waits.data(), waits.size(), ended ? 0 : milliseconds_between_looks) == 0) {
      if (ended) return;
      ended = has_ended(child);
    }
    if (waits[0].revents != 0) read_some(output);
    if (waits[1].revents != 0) read_some(errors);
  }
}

}  // namespace

Outcome run_program(std::span<const std::string> words, const std::string& input) {
  Pipe output;
  Pipe errors;
  const pid_t child =
      start(words, {file_holding(input).get(), output.writer.get(), errors.writer.get()});
  output.writer = Descriptor();
  errors.writer = Descriptor();
  collect(child, output, errors);

  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child) fail_to("wait for the program");
  const bool only_complained = output.text.empty() && !errors.text.empty();
  if (status != 0 || only_complained) {
    throw DeviceError(fmt::format("the program {}; it printed {}", describe_end(status),
                                  excerpt(errors.text.empty() ? output.text : errors.text)));
  }
  return {.output = std::move(output.text),
          .peak_memory_bytes = static_cast<std::uint64_t>(usage.ru_maxrss) * KiB};
}

}  // namespace gpubench::foreign
