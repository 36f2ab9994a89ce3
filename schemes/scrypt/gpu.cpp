#include <algorithm>
#include <bit>

#include "schemes/scrypt/params.hpp"
#include "schemes/scrypt/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* on_chip_name = "blocks-on-chip";
constexpr const char* in_memory_name = "blocks-in-memory";

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  const bool on_chip = tuning.kernel == on_chip_name;
  const std::uint64_t keep = std::clamp<std::uint64_t>(tuning.keep, 1, p.n);
  // X, the block read from V, and the next of either.
  const std::uint64_t work_bytes = 3 * p.block_bytes();
  const std::uint64_t slot_bytes = on_chip ? work_bytes + 64 : 0;
  const std::uint64_t mailbox_bytes = limits.shuffle_width == 0 ? 4 * 3 * 8 : 0;

  // The hashes of a group wait for one another only through warp_sync, so a group is one warp.
  const std::uint64_t usual = limits.kind == DeviceKind::cpu ? 8 : warp;
  const std::uint64_t wanted = std::min(tuning.group != 0 ? tuning.group : usual, warp) / 4;
  const std::uint64_t hashes = std::bit_floor(std::max<std::uint64_t>(
      std::min(wanted, limits.shared_bytes / (slot_bytes + mailbox_bytes + 4)), 1));
  const std::uint64_t flags_offset = hashes * (slot_bytes + mailbox_bytes);

  const std::uint64_t mixed_bytes = p.p * p.block_bytes();
  const std::uint64_t state_bytes = mixed_bytes + (on_chip ? 0 : work_bytes);
  const std::uint64_t ends_group = plain_group(limits);
  const Numbers ends{mixed_bytes, state_bytes, p.outlen};
  const Cost cost = p.cost_keeping(keep);
  // In memory, each BlockMix also reads and writes its block; each read of V goes through one more.
  const double work_blocks =
      cost.steps / real(p.r) + real(p.p) * (2 * real(p.n) + real(divide_up(p.n, keep)));

  Stage mix{.program = 1,
            .kernel = "scrypt_mix",
            .numbers = {mixed_bytes, state_bytes, p.n, keep},
            .items_per_group = hashes,
            .phase_ends = {p.n, 2 * p.n},
            .repeats = p.p,
            .cost_jump = divide_up(keep, 2)};
  return {
      .tuning = {.kernel = tuning.kernel,
                 .batch = tuning.batch,
                 .group = 4 * hashes,
                 .slice = tuning.slice,
                 .keep = keep},
      .programs = {make_program(ends_group, 0, {}, {"sha256.cl", "scrypt_ends.cl"},
                                {"scrypt_start", "scrypt_finish"}),
                   make_program(4 * hashes, flags_offset + 4 * hashes,
                                {{"LANES", 4},
                                 {"TEAM", 4},
                                 {"BLOCK_SIZE", p.r},
                                 {"FEW_WARPS", keep > 1 && limits.free_warps ? 1U : 0U},
                                 {"WORK_ON_CHIP", on_chip ? 1U : 0U},
                                 {"SLOT_BYTES", slot_bytes},
                                 {"MAILBOX_OFFSET", hashes * slot_bytes},
                                 {"FLAGS_OFFSET", flags_offset}},
                                {"grid_row.cl", "scrypt_mix.cl"}, {"scrypt_mix"})},
      .stages = {{.kernel = "scrypt_start",
                  .numbers = ends,
                  .items_per_hash = 8,
                  .items_per_group = ends_group},
                 mix,
                 {.kernel = "scrypt_finish", .numbers = ends, .items_per_group = ends_group}},
      .main_stage = 1,
      .matrix_bytes = cost.memory_bytes,
      .state_bytes = state_bytes,
      .traffic_bytes = cost.traffic_bytes + (on_chip ? 0 : work_blocks * real(p.block_bytes()))};
}

std::vector<Tuning> tunings(const Params& params, const Limits& limits) {
  // Where a card cannot hold enough whole hashes to keep busy, storing less is likely to win.
  const bool short_of_memory = limits.kind == DeviceKind::gpu && params.memory_bytes() >= 16 * MiB;
  std::vector<Tuning> all;
  for (const char* kernel : {on_chip_name, in_memory_name}) {
    all.push_back({.kernel = kernel, .keep = short_of_memory ? 4U : 1U});
  }
  for (const char* kernel : {on_chip_name, in_memory_name}) {
    for (const std::uint64_t keep : {6U, 12U, 2U, 8U, 1U, 4U, 3U, 16U, 32U, 64U})
      all.push_back({.kernel = kernel, .keep = keep});
  }
  return all;
}

}  // namespace

SchemeKernels scrypt_kernels() {
  return {{on_chip_name, in_memory_name}, tunings, plan, pack_password_and_salt};
}

}  // namespace gpubench::gpu
