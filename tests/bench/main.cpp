#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/units.hpp"
#include "core/version.hpp"
#include "measure/devices/library_device.hpp"
#include "measure/devices/machine.hpp"
#include "tests/bench/targets.hpp"

namespace gpubench::bench {
namespace {

void print_heading(const Device& cpu) {
  fmt::print("lyra2-gpubench {} ({}); {}, {} cores, {}; huge pages: {}\n\n", version(), commit(),
             host::cpu_name(), host::cores(), cpu.info().driver, host::huge_pages());
}

bool run_avx512_targets(double seconds) {
  Machine machine;
  const DevicePtr avx512 = machine.open("cpu:avx512");
  print_heading(*avx512);
  Scoreboard board;
  against_avx2(board, machine.open("cpu"), avx512, machine.open("cpu:avx2"), seconds);
  return board.close();
}

bool run_targets(const std::string& cpu_id, const Peers& peers, double seconds, bool peers_only) {
  Machine machine;
  const DevicePtr cpu = machine.open(cpu_id);
  print_heading(*cpu);
  Scoreboard board;
  // First, because a child's peak counts whatever its parent held when it was started.
  peak_memory(board, PROGRAM_PATH);
  against_john(board, cpu, peers, seconds);
  against_peers(board, cpu, peers, seconds);
  against_vertcoin(board, cpu, peers, seconds);
  other_schemes(board, cpu, seconds);
  if (peers_only) return board.close();

  step_time_scaling(board, cpu, seconds);
  bool any_gpu = false;
  bool any_opencl_cpu = false;
  for (const std::vector<DevicePtr>& apis : machine.hardware()) {
    if (apis.front()->info().kind == DeviceKind::gpu) {
      any_gpu = true;
      gpu_targets(board, apis, peers);
    } else {
      any_opencl_cpu = true;
      opencl_on_cpu(board, cpu, apis.front(), seconds);
    }
    for (const DevicePtr& device : apis) step_time_scaling(board, device, seconds);
  }
  if (!any_opencl_cpu) board.unmeasured("OpenCL on the CPU", "there is no such device");
  if (!any_gpu) board.unmeasured("the GPU targets", "there is no GPU");
  return board.close();
}

int run(int argc, char** argv) {
  CLI::App app("Measures the speed targets; exits with 1 if one is missed.");
  Peers peers;
  std::string cpu = "cpu";
  std::string time = "4s";
  bool peers_only = false;
  bool avx512_only = false;
  for (const std::string sponge : sponges) {
    app.add_option_function<std::string>(
        "--authors-" + sponge,
        [&peers, sponge](const std::string& path) {
          peers.authors_sse[sponge] = open_phs_device(path);
        },
        "The authors' SSE code as a shared library: " + sponge + ", one thread");
  }
  app.add_option_function<std::string>(
      "--goncalves", [&](const std::string& path) { peers.goncalves_avx2 = open_phs_device(path); },
      "Gonçalves's AVX2 code as a shared library");
  app.add_option("--vertcoin", peers.vertcoin, "Vertcoin's Lyra2 version 1 as a shared library");
  app.add_option("--john", peers.john, "John the Ripper jumbo's program, run/john")
      ->check(CLI::ExistingFile);
  app.add_option("--authors-cuda-rate", peers.authors_cuda_rate,
                 "Hashes a second of the authors' CUDA attack on this card: 2.25 MiB, blamka");
  app.add_option("--cpu", cpu, "The CPU code to measure, such as cpu:avx2");
  app.add_option("--time", time, "For each comparison (4s)");
  app.add_flag("--peers-only", peers_only, "Stop after the comparisons with other people's code");
  app.add_flag("--avx512-only", avx512_only, "Only time cpu:avx512 against cpu:avx2");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const double seconds = parse_seconds("--time", time);
  if (avx512_only) return run_avx512_targets(seconds) ? 0 : 1;
  return run_targets(cpu, peers, seconds, peers_only) ? 0 : 1;
}

}  // namespace
}  // namespace gpubench::bench

int main(int argc, char** argv) {
  try {
    return gpubench::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lyra2-benchmark: %s\n", error.what());
    return dynamic_cast<const gpubench::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
