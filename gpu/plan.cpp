#include "gpu/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/schedule.hpp"

namespace gpubench::gpu {

namespace {

LaunchPlan fitting_plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const SchemeKernels& kernels = *params.scheme().kernels;
  if (std::ranges::count(kernels.names, tuning.kernel) == 0) {
    throw Infeasible(params.scheme().name + " has no kernel " + printable(tuning.kernel));
  }
  LaunchPlan plan = kernels.plan(params, tuning, limits);
  for (const Program& program : plan.programs) {
    if (program.group_size > limits.group_size) {
      throw Infeasible(fmt::format("{} needs {} threads in a group, and the device allows {}",
                                   tuning.kernel, program.group_size, limits.group_size));
    }
    if (program.shared_bytes > limits.shared_bytes) {
      throw Infeasible("the on-chip memory for " + tuning.kernel, program.shared_bytes,
                       limits.shared_bytes);
    }
  }
  return plan;
}

}  // namespace

Bytes counted(ByteView bytes) {
  Bytes packed;
  append_le32(packed, bytes.size());
  append_le32(packed, 0);
  append(packed, bytes);
  return packed;
}

Bytes pack_password_and_salt(const Params& /*params*/, const Input& input) {
  Bytes packed = counted(input.password);
  append(packed, input.salt);
  return packed;
}

Program make_program(std::uint64_t group_size, std::uint64_t shared_bytes,
                     std::vector<Define> defines, const std::vector<std::string>& files,
                     std::vector<std::string> kernels) {
  defines.insert(defines.end(), {{"GROUP_SIZE", group_size},
                                 {"SHARED_BYTES", shared_bytes},
                                 {"MOST_TICKS", Schedule::most_ticks},
                                 {"MOST_SLABS", Schedule::most_slabs}});
  Source source{"", {"batch.cl", "stagger.cl"}, std::move(kernels)};
  for (const Define& define : defines) {
    source.defines += fmt::format("#define {} {}\n", define.name, define.value);
  }
  source.files.insert(source.files.end(), files.begin(), files.end());
  return {source, group_size, shared_bytes};
}

std::uint64_t Stage::phase_end(std::uint64_t unit) const {
  const std::uint64_t within = unit % phase_ends.back();
  return unit - within + *std::ranges::upper_bound(phase_ends, within);
}

std::uint64_t Stage::next_stop(std::uint64_t unit) const {
  const auto listed = std::ranges::upper_bound(stops, unit);
  if (listed != stops.end()) return std::min(*listed, units());
  if (stop_period == 0) return units();
  return std::min(unit + stop_period - (unit - stops.back()) % stop_period, units());
}

std::vector<Tuning> candidates(const Params& params, const Limits& limits) {
  const SchemeKernels& kernels = *params.scheme().kernels;
  std::vector<Tuning> fitting;
  for (const Tuning& tuning : kernels.tunings(params, limits)) {
    try {
      const Tuning resolved = fitting_plan(params, tuning, limits).tuning;
      if (std::ranges::count(fitting, resolved) == 0) fitting.push_back(resolved);
    } catch (const Infeasible&) {
      continue;
    }
  }
  return fitting;
}

LaunchPlan plan_for(const Params& params, Tuning tuning, const Limits& limits) {
  if (tuning.kernel.empty()) {
    const std::vector<Tuning> fitting = candidates(params, limits);
    if (fitting.empty()) throw Infeasible("no kernel fits this device");
    tuning.kernel = fitting.front().kernel;
  }
  return fitting_plan(params, tuning, limits);
}

std::vector<Source> sources(const Params& params, const Tuning& tuning, const Limits& limits) {
  const LaunchPlan plan = plan_for(params, tuning, limits);
  std::vector<Source> all(plan.programs.size());
  std::ranges::transform(plan.programs, all.begin(), &Program::source);
  return all;
}

double traffic_bytes(const Params& params, const Tuning& tuning, const Limits& limits) {
  return plan_for(params, tuning, limits).traffic_bytes;
}

}  // namespace gpubench::gpu
