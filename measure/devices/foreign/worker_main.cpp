// The process in which someone else's code runs, so that its crash or hang is not the program's.
// It times the hashes itself. channel.hpp lists the messages.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/host.hpp"
#include "measure/devices/foreign/code.hpp"

namespace gpubench::foreign {
namespace {

// SIGALRM ends this process, which the program takes for a hang. Zero disarms it.
void die_in(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(1e6 * seconds);
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// This process leads the group, which holds whatever the code has started.
void end_group(int /*signal*/) { kill(0, SIGKILL); }

Code load_code(std::span<const std::string> words) {
  if (words.front() == "program") return program_code();
  if (words.front() == "server") return server_code(words.subspan(1));
  return library_code(words[1], words[2], words.subspan(3));
}

Message receive() {
  if (auto message = receive_message(worker_socket)) return *message;
  throw DeviceError("the program has gone");
}

Message run_tasks(const Code& code, const std::vector<Task>& tasks, double patience) {
  std::vector<std::string> outputs;
  outputs.reserve(tasks.size());
  std::uint64_t peak = 0;
  const auto cpu_so_far = [&] { return host::own_cpu_seconds() + code.living_cpu_seconds(); };
  const double cpu_start = cpu_so_far();
  const double start = wall_clock();
  for (const Task& task : tasks) {
    die_in(patience);
    Outcome outcome = task();
    peak = std::max(peak, outcome.peak_memory_bytes);
    outputs.push_back(std::move(outcome.output));
  }
  const double end = wall_clock();
  const double cpu_seconds = std::max(cpu_so_far() - cpu_start, 0.0);
  die_in(0);
  Message reply{"", fmt::format("{}", start), fmt::format("{}", end),
                fmt::format("{}", cpu_seconds), std::to_string(peak)};
  reply.insert(reply.end(), outputs.begin(), outputs.end());
  return reply;
}

[[noreturn]] void serve() {
  const Message setup = receive();
  die_in(std::stod(setup.at(0)));
  const Code code = load_code(std::span(setup).subspan(1));
  die_in(0);
  send_message(worker_socket, {"", code.file});
  while (true) {
    const Message heading = receive();
    std::vector<Message> jobs(std::stoul(heading.at(1)));
    std::ranges::generate(jobs, receive);
    std::vector<Task> tasks(jobs.size());
    std::ranges::transform(jobs, tasks.begin(), code.task_for);
    receive();
    send_message(worker_socket, run_tasks(code, tasks, std::stod(heading.at(0))));
  }
}

}  // namespace
}  // namespace gpubench::foreign

int main() {
  using namespace gpubench::foreign;
  if (getpgrp() != getpid() || fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("lyra2-gpubench starts this itself, to run someone else's code\n", stderr);
    return 2;
  }
  // Ctrl-C does not reach this group, so it ends when the program does.
  std::signal(SIGTERM, end_group);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  try {
    serve();
  } catch (const std::exception& error) {
    send_message(worker_socket, {error.what()});
  }
  end_group(SIGTERM);
}
