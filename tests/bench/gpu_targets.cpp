#include <fmt/core.h>

#include "core/error.hpp"
#include "core/units.hpp"
#include "measure/devices/machine.hpp"
#include "measure/measure.hpp"
#include "schemes/list.hpp"
#include "tests/bench/targets.hpp"

namespace gpubench::bench {
namespace {

// Tuned and checked, as `run` does it.
Figures measure(Device& device, const ParamsPtr& params) {
  Checker checker(Machine::checker_for(device.info(), params->scheme()));
  const Record record = Measurer({.max_seconds = 20}).attacker(device, params, checker);
  if (!record.figures) throw DeviceError(device.info().id + ": " + record.reason);
  return *record.figures;
}

std::string describe(const Figures& figures) {
  return fmt::format("{} H/s, {}, batch {}", format_number(figures.rate.median),
                     figures.tuning.kernel, figures.tuning.batch);
}

}  // namespace

void gpu_targets(Scoreboard& board, const std::vector<DevicePtr>& apis, const Peers& peers) {
  Device& card = *apis.front();
  const DeviceInfo& info = card.info();
  const double copy_rate = card.probe().value_or(Probes{}).copy_bytes_per_second;
  const ParamsPtr argon2 = find_scheme("argon2id").parse({{"memory", "64MiB"}, {"tcost", "3"}});
  const Figures passes = measure(card, argon2);
  board.at_least(info.name + ", Argon2id, 64 MiB, t = 3: share of the copy bandwidth",
                 passes.rate.median * argon2->cost().traffic_bytes / copy_rate, 0.85,
                 describe(passes));

  const ParamsPtr small = lyra2("blamka", {{"memory", "2304KiB"}});
  const std::string rival = info.name + ", Lyra2, 2.25 MiB: × the authors' CUDA attack code";
  if (peers.authors_cuda_rate > 0) {
    board.at_least(rival, measure(card, small).rate.median / peers.authors_cuda_rate, 10,
                   "their rate as given");
  } else {
    board.unmeasured(rival, "needs --authors-cuda-rate");
  }

  struct Target {
    const char* scheme;
    const char* memory;
    double rate;
  };
  for (const auto [scheme, memory, wanted] :
       {Target{"lyra2", "24MiB", 11000}, Target{"lyra2", "96MiB", 2720},
        Target{"lyra2", "384MiB", 300}, Target{"lyra2", "1536MiB", 17.5},
        Target{"argon2id", "1GiB", 170}, Target{"scrypt", "128MiB", 1500}}) {
    const ParamsPtr params = find_scheme(scheme).parse({{"memory", memory}});
    const std::string where =
        fmt::format("{}, {}, {}: ", info.name, scheme, format_size(params->memory_bytes()));
    const Figures figures = measure(card, params);
    const double rate = figures.rate.median;
    board.at_least(where + "hashes a second, against an H100's target", rate, wanted,
                   describe(figures));
    if (apis.size() < 2) {
      board.unmeasured(where + "OpenCL over CUDA", "only one API reaches this card");
      continue;
    }
    const Figures other = measure(*apis[1], params);
    board.at_least(where + "OpenCL over CUDA", other.rate.median / rate, 0.9, describe(other));
  }
}

}  // namespace gpubench::bench
