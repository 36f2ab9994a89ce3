#include "measure/devices/foreign/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "core/arithmetic.hpp"
#include "core/host.hpp"
#include "core/units.hpp"

namespace gpubench::foreign {
namespace {

// Beside the program in a build folder, a bundle or a wheel, and out of PATH once installed.
std::filesystem::path worker_path() {
  const std::filesystem::path folder = host::program_folder();
  const auto beside = folder / "lyra2-gpubench-worker";
  const auto installed = folder.parent_path() / "libexec/lyra2-gpubench" / beside.filename();
  return !exists(beside) && exists(installed) ? installed : beside;
}

// A program of its own, not a fork: a fork would slow our own hashes, by making their memory
// copy-on-write, and would add our memory to the peak of every program that it ran.
pid_t spawn_worker(int socket) {
  std::string path = worker_path();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, worker_socket);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // What a library prints must not land among the results.
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t process = 0;
  const std::array<char*, 2> arguments{path.data(), nullptr};
  const int error =
      posix_spawn(&process, path.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return process;
  errno = error;
  fail_to("start " + path);
}

}  // namespace

Worker::Worker(const Message& code, double patience_seconds) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail_to("make a socket for a worker");
  }
  socket_ = Descriptor(ends[0]);
  process_ = spawn_worker(Descriptor(ends[1]).get());
  Message setup{take_patience(patience_seconds)};
  setup.insert(setup.end(), code.begin(), code.end());
  send(setup);
  file_ = receive().back();
}

// Returns it as a message holds it.
std::string Worker::take_patience(double seconds) {
  patience_seconds_ = std::clamp(seconds, 1e-3, 1e8);
  return fmt::format("{}", patience_seconds_);
}

void Worker::load(std::span<const Message> jobs, double patience_seconds) {
  jobs_ = jobs.size();
  send({take_patience(patience_seconds), std::to_string(jobs_)});
  for (const Message& job : jobs) send(job);
}

void Worker::start() { send({"go"}); }

Report Worker::finish() {
  const Message reply = receive();
  constexpr std::ptrdiff_t first_output = 5;
  if (reply.size() != first_output + jobs_) fail(false);
  return {.start = std::stod(reply[1]),
          .end = std::stod(reply[2]),
          .cpu_seconds = std::stod(reply[3]),
          .peak_memory_bytes = std::stoull(reply[4]),
          .outputs = {reply.begin() + first_output, reply.end()}};
}

void Worker::send(const Message& message) {
  if (send_message(socket_.get(), message)) return;
  receive();  // it may have said why it stopped
  fail(false);
}

Message Worker::receive() {
  // The worker times each job. This is for code that disarms its timer.
  const double seconds = 2 + patience_seconds_ * real(std::max<std::size_t>(jobs_, 1));
  const timeval limit{.tv_sec = static_cast<time_t>(seconds), .tv_usec = 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  errno = 0;
  const std::optional<Message> reply = receive_message(socket_.get());
  if (!reply || reply->empty()) fail(errno == EAGAIN);
  if (reply->front().empty()) return *reply;
  stop();
  throw Refusal(reply->front());
}

// Returns how the worker ended. One that is already dying keeps its own cause.
int Worker::stop() {
  int status = 0;
  if (process_ == 0) return status;
  kill(-process_, SIGKILL);
  waitpid(std::exchange(process_, 0), &status, 0);
  return status;
}

void Worker::fail(bool timed_out) {
  const int status = stop();
  if (timed_out || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)) {
    throw DeviceError(
        fmt::format("the code hung: it gave no hash in {} and was killed; if it is only slow, "
                    "give run a longer --patience",
                    format_seconds(patience_seconds_)));
  }
  throw DeviceError("the code " + describe_end(status));
}

}  // namespace gpubench::foreign
