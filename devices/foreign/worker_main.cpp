// The process in which someone else's code runs, so that its crash or hang is not the program's.
// It times the hashes itself. channel.hpp lists the messages.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <functional>

#include "core/clock.hpp"
#include "core/device.hpp"
#include "core/error.hpp"
#include "core/host.hpp"
#include "core/shared_library.hpp"
#include "devices/foreign/channel.hpp"
#include "devices/foreign/run_program.hpp"

namespace gpubench::foreign {
namespace {

using Phs = int(void* out, std::size_t outlen, const void* in, std::size_t inlen, const void* salt,
                std::size_t saltlen, unsigned int t_cost, unsigned int m_cost);
using Code = std::function<Outcome(const Message& job)>;

// SIGALRM ends this process, which the program takes for a hang. Zero disarms it.
void die_in(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(1e6 * seconds);
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// This process leads the group, which holds whatever the code has started.
void end_group(int /*signal*/) { kill(0, SIGKILL); }

Code load_code(const Message& setup) {
  if (setup.at(1) == "program") {
    return [](const Message& job) { return run_program(std::span(job).subspan(1), job.at(0)); };
  }
  return [phs = SharedLibrary(std::vector{setup.at(2)}).function<Phs>("PHS"),
          tcost = static_cast<unsigned int>(std::stoul(setup.at(3))),
          mcost = static_cast<unsigned int>(std::stoul(setup.at(4))),
          length = std::stoul(setup.at(5))](const Message& job) {
    std::string hash(length, static_cast<char>(poison_byte));
    const int status = phs(hash.data(), length, job[0].data(), job[0].size(), job[1].data(),
                           job[1].size(), tcost, mcost);
    if (status != 0) throw DeviceError(fmt::format("PHS() returned {}", status));
    return Outcome{.output = std::move(hash)};
  };
}

Message receive() {
  if (auto message = receive_message(worker_socket)) return *message;
  throw DeviceError("the program has gone");
}

Message run_jobs(const Code& code, const std::vector<Message>& jobs, double patience) {
  std::vector<std::string> outputs;
  outputs.reserve(jobs.size());
  std::uint64_t peak = 0;
  const double cpu_start = host::own_cpu_seconds();
  const double start = wall_clock();
  for (const Message& job : jobs) {
    die_in(patience);
    Outcome outcome = code(job);
    peak = std::max(peak, outcome.peak_memory_bytes);
    outputs.push_back(std::move(outcome.output));
  }
  const double end = wall_clock();
  const double cpu_seconds = host::own_cpu_seconds() - cpu_start;
  die_in(0);
  Message reply{"", fmt::format("{}", start), fmt::format("{}", end),
                fmt::format("{}", cpu_seconds), std::to_string(peak)};
  reply.insert(reply.end(), outputs.begin(), outputs.end());
  return reply;
}

[[noreturn]] void serve() {
  const Message setup = receive();
  const double patience = std::stod(setup.at(0));
  die_in(patience);
  const Code code = load_code(setup);
  die_in(0);
  send_message(worker_socket, {""});
  while (true) {
    std::vector<Message> jobs(std::stoul(receive().at(0)));
    std::ranges::generate(jobs, receive);
    receive();
    send_message(worker_socket, run_jobs(code, jobs, patience));
  }
}

}  // namespace
}  // namespace gpubench::foreign

int main() {
  using namespace gpubench::foreign;
  if (getpgrp() != getpid() || fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("lyra2-gpubench starts this itself, for phs: and cmd: devices\n", stderr);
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
