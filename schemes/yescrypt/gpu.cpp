#include <algorithm>

#include "schemes/yescrypt/params.hpp"
#include "schemes/yescrypt/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* kernel_name = "boxes-on-chip";

Stage mix_stage(const YescryptParams& p, const YescryptParams::Pass& pass, std::uint64_t slots) {
  const std::uint64_t longest = pass.last_share;
  Stage mix{.program = 1,
            .kernel = "yescrypt_mix",
            .numbers = {p.p, 2 * p.r, pass.blocks, pass.rewrites},
            .items_per_hash = p.p,
            .items_per_group = slots,
            .phase_ends = {longest, longest + pass.rewrites + pass.reads}};
  // The other lanes join the last, and later each reads what all have written.
  if (p.p > 1) mix.stops = {longest - pass.share, longest + pass.rewrites};
  return mix;
}

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const YescryptParams&>(params);
  // The S-boxes, and one part for the four threads to exchange.
  constexpr std::uint64_t slot_bytes = YescryptParams::box_bytes + 64;
  // Its threads wait for one another only through warp_sync, so a group is one warp.
  const std::uint64_t usual = limits.kind == DeviceKind::cpu ? 4 : warp;
  const std::uint64_t wanted = std::min(tuning.group != 0 ? tuning.group : usual, warp) / 4;
  const std::uint64_t slots =
      std::max<std::uint64_t>(std::min(wanted, limits.shared_bytes / slot_bytes), 1);
  const std::uint64_t ends_group = plain_group(limits);

  std::vector<Stage> stages;
  for (const YescryptParams::Pass& pass : p.passes()) {
    const Numbers numbers{p.p, 2 * p.r, pass.is_prehash ? 1U : 0U, stages.empty() ? 0U : 1U};
    const auto end = [&](const char* kernel, std::uint64_t threads) {
      return Stage{.kernel = kernel,
                   .numbers = numbers,
                   .items_per_hash = threads,
                   .items_per_group = ends_group};
    };
    stages.insert(stages.end(), {end("yescrypt_start", 8), end("yescrypt_boxes", p.p),
                                 mix_stage(p, pass, slots), end("yescrypt_finish", 1)});
  }
  // Each step also reads X, and after the filling writes it too.
  const Cost cost = p.cost();
  const double x_bytes = (2 * cost.steps - real(p.n)) * real(p.block_bytes());
  return {
      .tuning = {.kernel = tuning.kernel,
                 .batch = tuning.batch,
                 .group = 4 * slots,
                 .slice = tuning.slice},
      .programs = {make_program(ends_group, 0, {},
                                {"sha256.cl", "yescrypt_state.cl", "yescrypt_ends.cl"},
                                {"yescrypt_start", "yescrypt_boxes", "yescrypt_finish"}),
                   make_program(4 * slots, slots * slot_bytes, {{"CHUNK", p.r % 2 == 0 ? 4U : 2U}},
                                {"yescrypt_state.cl", "yescrypt_mix.cl"}, {"yescrypt_mix"})},
      .stages = stages,
      .main_stage = stages.size() - 2,
      .matrix_bytes = p.memory_bytes(),
      .state_bytes = 128 + p.p * (p.block_bytes() + YescryptParams::box_bytes),
      .traffic_bytes = cost.traffic_bytes + x_bytes};
}

// Smaller groups can waste less shared memory, and spread few hashes over more units.
std::vector<Tuning> tunings(const Params& /*params*/, const Limits& /*limits*/) {
  std::vector<Tuning> all;
  for (const std::uint64_t group : {0U, 24U, 16U, 8U, 4U}) {
    all.push_back({.kernel = kernel_name, .group = group});
  }
  return all;
}

}  // namespace

SchemeKernels yescrypt_kernels() { return {{kernel_name}, tunings, plan, pack_password_and_salt}; }

}  // namespace gpubench::gpu
