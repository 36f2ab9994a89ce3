#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "core/error.hpp"
#include "schemes/list.hpp"
#include "tests/bench/race.hpp"
#include "tests/bench/targets.hpp"

namespace gpubench::bench {
namespace {

Request login(Workload workload) { return {.workload = workload, .cores = 1}; }

std::string steps(const Lap& ours, const Lap& theirs) {
  return fmt::format("{:.1f} against {:.1f} ns a step", ours.median_nanoseconds(),
                     theirs.median_nanoseconds());
}

void compare(Scoreboard& board, const std::string& what, const TimedCode& ours,
             const TimedCode& theirs, double target, double seconds) {
  const std::vector<Lap> laps = race({ours, theirs}, seconds);
  board.at_least(what, speed_ratio(laps[0], laps[1]), target,
                 fmt::format("{} ({} against {})", steps(laps[0], laps[1]), laps[0].tuning.kernel,
                             laps[1].tuning.kernel.empty() ? "PHS" : laps[1].tuning.kernel));
}

}  // namespace

void against_peers(Scoreboard& board, const DevicePtr& cpu, const Peers& peers, double seconds) {
  const Settings small{{"mcost", "64"}, {"tcost", "64"}};
  for (const std::string sponge : sponges) {
    if (!peers.authors_sse.contains(sponge)) {
      board.unmeasured("against the authors' SSE code, " + sponge, "needs --authors-" + sponge);
      continue;
    }
    const DevicePtr& authors = peers.authors_sse.at(sponge);
    const TimedCode theirs{authors, lyra2(sponge, small), login(Workload::cold_login)};
    compare(board, "one warm hash, R = T = 64, " + sponge + ": × the authors' SSE code",
            {cpu, theirs.params, login(Workload::warm_login)}, theirs, 1.4, seconds);
    compare(board, "attacker on one core, R = T = 64, " + sponge + ": × the authors' SSE code",
            best_attacker(theirs, cpu, 1, seconds), theirs, sponge == "blake2b" ? 2.0 : 2.6,
            seconds);
    const ParamsPtr large = lyra2(sponge, {{"memory", "48MiB"}});
    compare(board, "one hash with allocation, 48 MiB, " + sponge + ": × the authors' SSE code",
            {cpu, large, login(Workload::cold_login)},
            {authors, large, login(Workload::cold_login)}, 2.2, seconds);
  }

  const std::string what = "one warm hash, R = T = 64, blake2b: × Gonçalves's AVX2 code";
  if (!peers.goncalves_avx2) {
    board.unmeasured(what, "needs --goncalves");
    return;
  }
  Settings draft = small;
  draft["variant"] = "v2.5-rot256";
  const TimedCode theirs{peers.goncalves_avx2, lyra2("blake2b", draft),
                         login(Workload::cold_login)};
  compare(board, what + ", both on his draft", {cpu, theirs.params, login(Workload::warm_login)},
          theirs, 1.15, seconds);
  compare(board, what + ", ours on the final form",
          {cpu, lyra2("blake2b", small), login(Workload::warm_login)}, theirs, 1.15, seconds);
}

void against_avx2(Scoreboard& board, const DevicePtr& cpu, const DevicePtr& avx512,
                  const DevicePtr& avx2, double seconds) {
  constexpr double no_slower = 0.97;  // 1, less a margin for noise
  for (const std::string size : {"1MiB", "64MiB"}) {
    const Settings memory{{"memory", size}};
    const std::map<std::string, ParamsPtr> hashes{
        {"Lyra2 blake2b", lyra2("blake2b", memory)},
        {"Lyra2 blamka", lyra2("blamka", memory)},
        {"Argon2id", find_scheme("argon2id").parse(memory)},
        {"TigerPHS", find_scheme("tigerphs").parse(memory)}};
    for (const auto& [name, params] : hashes) {
      const TimedCode theirs{avx2, params, login(Workload::warm_login)};
      const std::vector<Lap> laps =
          race({{cpu, params, theirs.request}, {avx512, params, theirs.request}, theirs}, seconds);
      const Lap& rival = fastest(std::span(laps).subspan(1));
      board.at_least(fmt::format("{}, {}, one warm hash: cpu × the faster set", name, size),
                     speed_ratio(laps[0], rival), no_slower, steps(laps[0], rival));
      compare(board, fmt::format("{}, {}, attacker on one core", name, size),
              best_attacker(theirs, avx512, 1, seconds), best_attacker(theirs, avx2, 1, seconds),
              no_slower, seconds);
    }
  }
}

void peak_memory(Scoreboard& board, const std::string& program) {
  constexpr double matrix_mib = 384;
  std::vector<std::string> words{program,      "hash", "--memory", "384MiB",
                                 "--password", "p",    "--salt",   "s"};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  rusage usage{};
  if (failure != 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
    throw DeviceError("could not run " + program);
  }
  const double peak_mib = static_cast<double>(usage.ru_maxrss) / 1024;
  board.at_most("peak memory of `hash` at 384 MiB: MiB over the matrix", peak_mib - matrix_mib,
                0.02 * matrix_mib + 16, fmt::format("{:.1f} MiB resident", peak_mib));
}

void opencl_on_cpu(Scoreboard& board, const DevicePtr& cpu, const DevicePtr& opencl,
                   double seconds) {
  for (const std::string sponge : sponges) {
    const TimedCode ours{opencl, lyra2(sponge, {{"memory", "2304KiB"}}), {}};
    compare(board, "OpenCL on the CPU, 2.25 MiB, " + sponge + ": × the native attacker", ours,
            best_attacker(ours, cpu, 0, seconds), 0.5, seconds);
  }
}

void step_time_scaling(Scoreboard& board, const DevicePtr& device, double seconds) {
  const DeviceInfo& info = device->info();
  for (const std::string sponge : sponges) {
    const ParamsPtr large = lyra2(sponge, {{"memory", "480MiB"}});
    Request request{.tuning = device->candidates(*large).front()};
    request.tuning.batch = info.kind == DeviceKind::gpu ? 8 : 2 * info.compute_units;
    const std::vector<Lap> laps =
        race({{device, lyra2(sponge, {{"memory", "48MiB"}}), request},
              {device, large, request},
              {device, lyra2(sponge, {{"memory", "48MiB"}, {"tcost", "10"}}), request}},
             seconds);
    for (const std::size_t i : {1U, 2U}) {
      const double ratio = speed_ratio(laps[0], laps[i]);
      board.at_most(fmt::format("{}, {}: change in the time of a step from {}", info.id, sponge,
                                i == 1 ? "48 to 480 MiB" : "T = 1 to 10"),
                    std::max(ratio, 1 / ratio), 1.5,
                    fmt::format("{}, batch {}", steps(laps[0], laps[i]), laps[i].tuning.batch));
    }
  }
}

}  // namespace gpubench::bench
