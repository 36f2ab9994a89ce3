#include <algorithm>
#include <bit>

#include "schemes/tigerphs/params.hpp"
#include "schemes/tigerphs/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* kernel_name = "eight-lane";

// What tiger_between does after it has ended a level.
constexpr std::uint64_t step_derive = 1;
constexpr std::uint64_t step_output = 2;

// As tiger_state.cl unpacks it.
std::uint64_t packed_level(const TigerLevel& level) {
  return level.blocks << 32U | level.block_words << 16U | level.independent_slices << 8U |
         level.threads;
}

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const TigerParams&>(params);
  const std::vector<TigerLevel> levels = p.levels();
  // Eight words and two blocks. The 32 bytes also put neighbouring chains in different banks. A CPU
  // has room to spare, and one size saves it compiling for each.
  const bool on_cpu = limits.kind == DeviceKind::cpu;
  const std::uint64_t block_words = levels.empty() ? 16 : levels.back().block_words;
  const std::uint64_t slot_bytes =
      32 + 2 * 4 * (on_cpu && limits.shared_bytes >= 128 * KiB ? 4096 : block_words);
  // With large blocks, smaller groups pack more chains onto a multiprocessor.
  const std::uint64_t usual = on_cpu ? 16 : (block_words >= 2048 ? 8 : warp);
  const std::uint64_t wanted = std::min(tuning.group != 0 ? tuning.group : usual, warp) / 8;
  const std::uint64_t chains = std::bit_floor(
      std::max<std::uint64_t>(std::min(wanted, limits.shared_bytes / slot_bytes), 1));
  const std::uint64_t state_bytes = 256 + 32 + 32 * p.threads;
  const std::uint64_t ends_group = plain_group(limits);

  LaunchPlan made{
      .tuning = {.kernel = kernel_name,
                 .batch = tuning.batch,
                 .group = 8 * chains,
                 .slice = tuning.slice},
      .programs = {make_program(ends_group, 0,
                                {{"STEP_DERIVE", step_derive}, {"STEP_OUTPUT", step_output}},
                                {"sha256.cl", "tiger_state.cl", "tiger_ends.cl"},
                                {"tiger_between", "tiger_seed"}),
                   make_program(8 * chains, chains * slot_bytes, {{"MULTIPLIES", p.multiplies}},
                                {"tiger_state.cl", "tiger_mix.cl"}, {"tiger_mix"})},
      .matrix_bytes = p.memory_bytes(),
      .state_bytes = state_bytes,
      // Each block is written once, and read again as the previous one.
      .traffic_bytes = 1.5 * p.cost().traffic_bytes};
  const auto add_between = [&](std::uint64_t ended, std::uint64_t steps) {
    made.stages.push_back({.kernel = "tiger_between",
                           .numbers = {ended, state_bytes, p.outlen, steps},
                           .items_per_group = ends_group});
  };

  std::uint64_t ended = 0;
  for (const TigerLevel& level : levels) {
    add_between(ended, ended == 0 && p.continues() ? 0 : step_derive);
    ended = packed_level(level);
    made.stages.push_back({.kernel = "tiger_seed",
                           .numbers = {ended, state_bytes},
                           .items_per_hash = 8 * level.threads,
                           .items_per_group = ends_group});
    made.main_stage = made.stages.size();
    made.stages.push_back({.program = 1,
                           .kernel = "tiger_mix",
                           .numbers = {ended, state_bytes, std::uint64_t{1} << p.tcost, slot_bytes},
                           .items_per_hash = level.threads,
                           .items_per_group = chains,
                           .phase_ends = {level.blocks / 2, level.blocks},
                           .stops = {0},
                           .stop_period = level.threads > 1 ? level.blocks / 4 : 0});
  }
  add_between(ended, step_output | (p.part == TigerPart::client ? 0 : step_derive));
  return made;
}

std::vector<Tuning> tunings(const Params& /*params*/, const Limits& limits) {
  std::vector<Tuning> all{{kernel_name}};
  if (limits.kind == DeviceKind::cpu) return all;
  for (const std::uint64_t group : {8U, 16U, 32U})
    all.push_back({.kernel = kernel_name, .group = group});
  return all;
}

Bytes pack(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const TigerParams&>(params);
  Bytes packed = counted(p.continues() ? Bytes{} : input.salt);
  append(packed, p.continues() ? input.prior : p.first_message(input));
  return packed;
}

}  // namespace

SchemeKernels tigerphs_kernels() { return {{kernel_name}, tunings, plan, pack}; }

}  // namespace gpubench::gpu
