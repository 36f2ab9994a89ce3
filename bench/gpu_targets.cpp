#include <fmt/core.h>

#include "bench/targets.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "eval/measure.hpp"
#include "tools/machine.hpp"

namespace gpubench::bench {
namespace {

// Tuned and checked, as `run` does it.
eval::Figures measure(Device& device, const ParamsPtr& params) {
  eval::Checker checker(Machine::checker_for(device.info()));
  const eval::Record record = eval::Measurer({.max_seconds = 20}).attacker(device, params, checker);
  if (!record.figures) throw DeviceError(device.info().id + ": " + record.reason);
  return *record.figures;
}

std::string describe(const eval::Figures& figures) {
  return fmt::format("{} H/s, {}, batch {}", format_number(figures.rate.median),
                     figures.tuning.kernel, figures.tuning.batch);
}

}  // namespace

void gpu_targets(Scoreboard& board, const std::vector<DevicePtr>& apis, const Peers& peers) {
  Device& card = *apis.front();
  const DeviceInfo& info = card.info();
  const double copy_rate = card.probe().value_or(Probes{}).copy_bytes_per_second;
  const ParamsPtr argon2 = find_scheme("argon2id").parse({{"memory", "64MiB"}, {"tcost", "3"}});
  const eval::Figures passes = measure(card, argon2);
  board.at_least(info.name + ", Argon2id, 64 MiB, t = 3: share of the copy bandwidth",
                 passes.rate.median * argon2->cost().traffic_bytes / copy_rate, 0.85,
                 describe(passes));

  for (const std::string sponge : sponges) {
    for (const std::string memory : {"2304KiB", "24MiB", "192MiB", "1536MiB"}) {
      const ParamsPtr params = lyra2(sponge, {{"memory", memory}});
      const std::string where =
          fmt::format("{}, {}, {}: ", info.name, format_size(params->memory_bytes()), sponge);
      const eval::Figures figures = measure(card, params);
      const double rate = figures.rate.median;

      if (params->memory_bytes() <= 24 * MiB) {
        board.at_least(where + "share of the copy bandwidth, counting 11 × memory",
                       rate * 11 * real(params->memory_bytes()) / copy_rate, 0.8,
                       describe(figures));
      } else {
        const double step_seconds = real(figures.tuning.batch) / rate / params->cost().steps;
        board.at_most(where + "cycles a step, at the boost clock", step_seconds * info.clock_hertz,
                      400, describe(figures));
        board.at_least(where + "share of the card's memory in use",
                       real(figures.device_memory_bytes) / real(info.memory_bytes), 0.95,
                       format_size(figures.device_memory_bytes));
      }

      if (memory == "2304KiB" && sponge == "blamka") {
        const std::string what = where + "× the authors' CUDA attack code";
        if (peers.authors_cuda_rate > 0) {
          board.at_least(what, rate / peers.authors_cuda_rate, 10, "their rate as given");
        } else {
          board.unmeasured(what, "needs --authors-cuda-rate");
        }
      }

      if (apis.size() < 2) {
        board.unmeasured(where + "OpenCL over CUDA", "only one API reaches this card");
        continue;
      }
      const eval::Figures other = measure(*apis[1], params);
      board.at_least(where + "OpenCL over CUDA", other.rate.median / rate, 0.9, describe(other));
    }
  }
}

}  // namespace gpubench::bench
