#include <algorithm>
#include <bit>

#include "schemes/pbkdf2/params.hpp"
#include "schemes/pbkdf2/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* both_pipes = "both-pipes";
constexpr const char* plain_sums = "plain-sums";

// Four warps keep a scheduler busy, and a larger batch would only make a run longer.
std::uint64_t groups_per_unit(const Pbkdf2Params& p, const Limits& limits) {
  return limits.kind == DeviceKind::gpu ? 4 : divide_up(4096, p.iterations);
}

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const Pbkdf2Params&>(params);
  const std::uint64_t usual = limits.kind == DeviceKind::cpu ? 1 : 4 * warp;
  const std::uint64_t group =
      std::bit_floor(tuning.group != 0 ? tuning.group : std::min(usual, limits.group_size));
  const auto program = [&](bool hot, const char* file, std::vector<std::string> kernels) {
    return make_program(
        group, 0,
        {{"DIGEST_BYTES", p.digest_bytes()},
         {"WORD_BYTES", p.sha == Sha::sha512 ? 8U : 4U},
         {"UNROLLED", hot ? 1U : 0U},
         {"BOTH_PIPES", hot && tuning.kernel == both_pipes ? 1U : 0U}},
        {"pbkdf2_words.cl", p.sha == Sha::sha1 ? "pbkdf2_sha1.cl" : "pbkdf2_sha2.cl", file},
        std::move(kernels));
  };
  const auto stage = [&](std::size_t index, const char* kernel, std::uint64_t units) {
    return Stage{.program = index,
                 .kernel = kernel,
                 .numbers = {p.blocks(), p.outlen, 1},
                 .items_per_hash = p.blocks(),
                 .items_per_group = group,
                 .phase_ends = {units}};
  };
  return {.tuning = {.kernel = tuning.kernel,
                     .batch = tuning.batch,
                     .group = group,
                     .slice = tuning.slice},
          .programs = {program(false, "pbkdf2_ends.cl", {"pbkdf2_start", "pbkdf2_finish"}),
                       program(true, "pbkdf2_iterate.cl", {"pbkdf2_iterate"})},
          .stages = {stage(0, "pbkdf2_start", 1), stage(1, "pbkdf2_iterate", p.iterations),
                     stage(0, "pbkdf2_finish", 1)},
          .main_stage = 1,
          .groups_per_unit = groups_per_unit(p, limits),
          // Each block has two digests that change, and the pads' two that do not.
          .matrix_bytes = p.blocks() * 2 * p.digest_bytes(),
          .state_bytes = p.blocks() * 2 * p.digest_bytes()};
}

std::vector<Tuning> tunings(const Params& /*params*/, const Limits& limits) {
  if (limits.kind == DeviceKind::cpu) return {{plain_sums}, {both_pipes}};
  // Other makers' multipliers are slow, and only CUDA says for sure whose card this is.
  const char* first = limits.free_warps ? both_pipes : plain_sums;
  const char* second = limits.free_warps ? plain_sums : both_pipes;
  return {{first},
          {second},
          {.kernel = first, .group = 8 * warp},
          {.kernel = second, .group = 8 * warp}};
}

}  // namespace

SchemeKernels pbkdf2_kernels() {
  return {{both_pipes, plain_sums}, tunings, plan, pack_password_and_salt};
}

}  // namespace gpubench::gpu
