#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <memory>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/devices/foreign/code.hpp"
#include "measure/devices/foreign/printed_hash.hpp"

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

// Until the program has ended, or there is enough.
void collect(pid_t child, Pipe& output, Pipe& errors, const auto& is_enough) {
  // A process that the program leaves behind can keep the pipes open.
  constexpr int milliseconds_between_looks = 20;
  bool ended = false;
  while ((output.reader.get() >= 0 || errors.reader.get() >= 0) && !is_enough()) {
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

Outcome run_program(std::span<const std::string> words, const std::string& input) {
  Pipe output;
  Pipe errors;
  const pid_t child =
      start(words, {file_holding(input).get(), output.writer.get(), errors.writer.get()});
  output.writer = Descriptor();
  errors.writer = Descriptor();
  collect(child, output, errors, [] { return false; });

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

// Python's traceback ends with its cause, which an excerpt of the start would miss.
std::string_view cause_in(std::string_view errors) {
  errors = trimmed(errors);
  return errors.starts_with("Traceback") ? errors.substr(errors.rfind('\n') + 1) : errors;
}

// It ends with the worker, whose process group it is in.
class Server {
 public:
  explicit Server(std::span<const std::string> words) {
    child_ = start(words, {input_.reader.get(), output_.writer.get(), errors_.writer.get()});
    output_.writer = Descriptor();
    errors_.writer = Descriptor();
    if (const std::string line = next_line(); line != "ready") {
      throw DeviceError(fmt::format("the worker's first line must be \"ready\", but it printed {}",
                                    excerpt(line)));
    }
  }

  // We keep the pipe's other end open too, so a worker that has died shows as the end of its
  // output.
  std::string answer(const std::string& line) {
    errors_.text.clear();
    if (write(input_.writer.get(), line.data(), line.size()) != std::ssize(line)) {
      fail_to("write to the worker");
    }
    return next_line();
  }

  [[nodiscard]] double cpu_seconds() const {
    clockid_t clock = 0;
    timespec time{};
    if (clock_getcpuclockid(child_, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

 private:
  std::string next_line() {
    const auto has_line = [&] { return output_.text.find('\n') != std::string::npos; };
    collect(child_, output_, errors_, has_line);
    if (!has_line()) {
      int status = 0;
      waitpid(child_, &status, 0);
      throw DeviceError(
          fmt::format("the worker {}; it printed {}", describe_end(status),
                      excerpt(cause_in(errors_.text.empty() ? output_.text : errors_.text))));
    }
    const std::string text = std::exchange(output_.text, {});
    if (text.find('\n') + 1 == text.size()) return std::string(trimmed(text));
    throw DeviceError("the worker must answer with one line, but it printed " + excerpt(text));
  }

  Pipe input_;
  Pipe output_;
  Pipe errors_;
  pid_t child_ = 0;
};

}  // namespace

Code program_code() {
  return {.task_for = [](const Message& job) -> Task {
    return [&job] { return run_program(std::span(job).subspan(1), job.at(0)); };
  }};
}

Code server_code(std::span<const std::string> words) {
  const auto server = std::make_shared<Server>(words);
  return {.task_for = [server](const Message& job) -> Task {
            return [server, &job] { return Outcome{.output = server->answer(job.at(0))}; };
          },
          .living_cpu_seconds = [server] { return server->cpu_seconds(); }};
}

}  // namespace gpubench::foreign
