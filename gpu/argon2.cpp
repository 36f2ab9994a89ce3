#include "core/argon2.hpp"

#include "gpu/schemes.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* kernel_name = "warp";

// The last block, behind its length, padded for BLAKE2b.
constexpr std::uint64_t final_bytes = 1024 + 128;

Plan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  const std::uint64_t ends_group = plain_group(limits);
  // The tile, the addresses, and the mailbox where there is no shuffle.
  const std::uint64_t shared_words = 8 * 20 + 128 + (limits.shuffle_width == 0 ? 3 * warp : 0);
  const Numbers numbers{p.lane_blocks(), p.tcost, p.lanes, p.outlen};

  Stage fill{.program = 1, .kernel = "argon2_fill", .numbers = numbers, .items_per_hash = p.lanes};
  // Argon2id changes its addressing half way through the first pass.
  fill.phase_ends = {p.lane_blocks() / 2, p.lane_blocks()};
  if (p.tcost > 1) fill.phase_ends.push_back(p.tcost * p.lane_blocks());
  if (p.lanes > 1) {
    fill.stops = {p.segment_blocks()};
    fill.stop_period = p.segment_blocks();
  }
  return {
      .tuning = {.kernel = kernel_name,
                 .batch = tuning.batch,
                 .group = warp,
                 .slice = tuning.slice},
      .programs = {make_program(
                       ends_group, 0, {{"LANES", 1}, {"SPONGE", 0}, {"FINAL_BYTES", final_bytes}},
                       {"grid_row.cl", "blake2_round.cl", "argon2_block.cl", "argon2_ends.cl"},
                       {"argon2_start", "argon2_finish"}),
                   make_program(
                       warp, 8 * shared_words,
                       {{"LANES", 4},
                        {"TEAM", 4},
                        {"SPONGE", 1},
                        {"TYPE", static_cast<std::uint64_t>(p.type)}},
                       {"grid_row.cl", "blake2_round.cl", "argon2_block.cl", "argon2_fill.cl"},
                       {"argon2_fill"})},
      .stages = {{.kernel = "argon2_start",
                  .numbers = numbers,
                  .items_per_hash = 2 * p.lanes,
                  .items_per_group = ends_group},
                 fill,
                 {.kernel = "argon2_finish", .numbers = numbers, .items_per_group = ends_group}},
      .main_stage = 1,
      .matrix_bytes = p.memory_bytes(),
      .state_bytes = final_bytes + 2 * p.lanes * 128,
      .traffic_bytes = p.cost().traffic_bytes};
}

std::vector<Tuning> tunings(const Params& /*params*/, const Limits& /*limits*/) {
  return {{kernel_name}};
}

Bytes pack(const Params& params, const Input& input) {
  Bytes packed = counted(dynamic_cast<const Argon2Params&>(params).first_message(input));
  packed.resize(8 + round_up(packed.size() - 8, 128));
  return packed;
}

}  // namespace

SchemeKernels argon2_kernels() { return {{kernel_name}, tunings, plan, pack}; }

}  // namespace gpubench::gpu
