#include "measure/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/units.hpp"

namespace gpubench {
namespace {

// The shares of a limit from which it counts as reached. Scattered accesses get less than a copy
// does, and xors and rotations issue at half the rate that the compute bound allows.
constexpr double bandwidth_reached = 0.7;
constexpr double compute_reached = 0.4;
constexpr double memory_reached = 0.9;

// With the blocks that the kernel computes again, if it keeps only some.
Cost cost_keeping(const Params& params, std::uint64_t keep) {
  if (keep <= 1) return params.cost();
  const std::vector<Cost> attacks = params.attacks();
  const auto found = std::ranges::find(attacks, keep, &Cost::keep);
  return found == attacks.end() ? params.cost() : *found;
}

std::string percent(double part, double whole) { return format_number(100 * part / whole) + "%"; }

// The first limit that is reached, and the same in words.
std::pair<std::string, std::string> limit_of(const Record& record, const Figures& figures,
                                             const Request& request,
                                             const Explanation& explanation) {
  const double rate = figures.rate.median;
  const double traffic = explanation.traffic_bytes_per_second;
  const double copied = figures.probes ? figures.probes->copy_bytes_per_second : 0;
  const double bandwidth = copied > 0 ? copied : record.device.bytes_per_second;
  if (bandwidth > 0 && traffic >= bandwidth_reached * bandwidth) {
    return {"traffic",
            fmt::format("traffic: the kernel moves {}× the bytes that the ceiling counts, at {} of "
                        "the {} bandwidth",
                        format_number(traffic / rate / record.params->cost().traffic_bytes),
                        percent(traffic, bandwidth), copied > 0 ? "probed copy" : "stated")};
  }
  const double compute = figures.ceiling ? figures.ceiling->compute : 0;
  if (compute > 0 && rate >= compute_reached * compute) {
    return {"instructions", fmt::format("instructions: the rate is {} of what the card can issue",
                                        percent(rate, compute))};
  }

  const std::uint64_t batch = figures.tuning.batch;
  const std::uint64_t memory = std::min(record.device.memory_bytes, record.options.memory_cap);
  const std::string holding =
      fmt::format("{} of {}", format_size(figures.device_memory_bytes), format_size(memory));
  const bool all_resident = explanation.resident >= batch;
  const double with_one_more = real(figures.device_memory_bytes) * real(batch + 1) / real(batch);
  if (all_resident && with_one_more >= memory_reached * real(memory)) {
    return {"memory", fmt::format("memory and the chain: the hashes fill {}, and each waits for "
                                  "its own last step",
                                  holding)};
  }
  if (all_resident && request.tuning.batch != 0) {
    return {"batch", fmt::format("the batch: {} chose hashes that take only {}",
                                 request.exact_batch ? "--batch" : "the tuner", holding)};
  }
  return {"places", fmt::format("on-chip places: registers and shared memory hold no more hashes, "
                                "though the batch takes only {}",
                                holding)};
}

}  // namespace

std::optional<Explanation> explanation_of(const Record& record, const Figures& figures,
                                          const Request& request, const Setup& setup) {
  if (record.device.kind != DeviceKind::gpu || setup.resident == 0) return {};
  const double rate = figures.rate.median;
  const double read_hertz = figures.power ? 1e6 * figures.power->core_megahertz : 0;
  Explanation explanation{.traffic_bytes_per_second = rate * setup.traffic_bytes,
                          .resident = setup.resident,
                          .clock_hertz = read_hertz > 0 ? read_hertz : record.device.clock_hertz};
  if (explanation.clock_hertz > 0) explanation.clock_source = read_hertz > 0 ? "nvml" : "stated";
  const double chain_steps =
      cost_keeping(*record.params, setup.tuning.keep).steps / real(record.params->parallelism());
  if (chain_steps > 0) {
    explanation.cycles_per_step =
        real(setup.resident) / rate / chain_steps * explanation.clock_hertz;
  }
  std::tie(explanation.held_by, explanation.reason) =
      limit_of(record, figures, request, explanation);
  return explanation;
}

}  // namespace gpubench
