#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "schemes/list.hpp"
#include "tests/bench/scoreboard.hpp"

namespace gpubench::bench {

inline constexpr std::array sponges{"blake2b", "blamka"};

// Other people's code. What is missing leaves its targets unmeasured.
struct Peers {
  std::map<std::string, DevicePtr> authors_sse{};  // by sponge
  DevicePtr goncalves_avx2{};
  std::string vertcoin{};        // a shared library that exports LYRA2()
  std::string john{};            // the path of John the Ripper jumbo
  double authors_cuda_rate = 0;  // hashes a second at 2.25 MiB with blamka, on the same card
};

inline ParamsPtr lyra2(const std::string& sponge, Settings settings) {
  settings["sponge"] = sponge;
  return find_scheme("lyra2").parse(settings);
}

// `seconds` is spent on each comparison.
void against_peers(Scoreboard& board, const DevicePtr& cpu, const Peers& peers, double seconds);
void against_avx2(Scoreboard& board, const DevicePtr& cpu, const DevicePtr& avx512,
                  const DevicePtr& avx2, double seconds);
void other_schemes(Scoreboard& board, const DevicePtr& cpu, double seconds);
void against_vertcoin(Scoreboard& board, const DevicePtr& cpu, const Peers& peers, double seconds);
void against_john(Scoreboard& board, const DevicePtr& cpu, const Peers& peers, double seconds);
void peak_memory(Scoreboard& board, const std::string& program);
void opencl_on_cpu(Scoreboard& board, const DevicePtr& cpu, const DevicePtr& opencl,
                   double seconds);
void step_time_scaling(Scoreboard& board, const DevicePtr& device, double seconds);

// `apis` are the ways to one card, CUDA's first. The targets were set for an H100.
void gpu_targets(Scoreboard& board, const std::vector<DevicePtr>& apis, const Peers& peers);

}  // namespace gpubench::bench
