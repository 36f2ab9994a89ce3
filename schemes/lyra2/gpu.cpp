#include "schemes/lyra2/gpu.hpp"

#include <algorithm>

#include "schemes/lyra2/schedule.hpp"
#include "schemes/lyra2/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr std::uint64_t state_words = 20;

// The first three rows of a lane move 5 rows between them, and each later one 5. Wandering reads
// the held rows once each, so holding them changes where the reads wait, not how many there are.
double traffic(const Lyra2Params& p) {
  const double setup = 5 * (real(p.rows) - 2 * real(p.lanes)) + (p.is_draft() ? 2 : 0);
  const double wandering = real(p.tcost) * real(p.rows) * (p.lanes == 1 ? 6 : 4);
  return (setup + wandering) * real(p.row_bytes());
}

Program mix_program(const Lyra2Params& p, const Lyra2Mix& mix) {
  std::vector<Define> defines{{"SPIN", p.spin()},
                              {"ROUNDS", p.rounds},
                              {"COLUMNS", p.columns},
                              {"PARALLEL", p.lanes > 1 ? 1U : 0U}};
  defines.insert(defines.end(), mix.defines.begin(), mix.defines.end());
  std::vector<std::string> files{"lyra2_cells.cl"};
  files.insert(files.end(), mix.files.begin(), mix.files.end());
  return sponge_program(p, mix.group, mix.shared_bytes, defines, files, {"lyra2_mix"});
}

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  const bool in_teams = tuning.kernel == chain_and_helper || tuning.kernel == staggered;
  const Lyra2Mix shape = (in_teams ? mix_in_teams : mix_alone)(p, tuning, limits);
  Stage mix{.kernel = "lyra2_mix",
            .items_per_hash = shape.items_per_hash,
            .items_per_group = shape.items_per_group,
            .phase_ends = {p.lane_rows(), p.passes()}};
  if (p.lanes > 1 && !shape.lanes_meet_in_group) {
    mix.stop_period = lyra2::wandering_period(p);
    mix.stops = lyra2::setup_meetings(p);
    mix.stops.push_back(p.lane_rows());
    mix.stops.push_back(p.lane_rows() + mix.stop_period + 1);
  }
  LaunchPlan plan = between_ends(p, mix_program(p, shape), mix, limits);
  plan.tuning = {.kernel = tuning.kernel,
                 .batch = tuning.batch,
                 .group = shape.group,
                 .depth = shape.depth,
                 .slice = tuning.slice};
  plan.waves = shape.matrix_on_chip ? 16U : 1U;
  plan.groups_per_unit = shape.groups_per_unit;
  plan.traffic_bytes = shape.matrix_on_chip ? 0 : traffic(p);
  plan.stagger = shape.stagger;
  return plan;
}

std::vector<std::string> names() {
  return {one_thread,     four_lane,        rows_on_chip, one_row_on_chip,
          matrix_on_chip, chain_and_helper, staggered};
}

std::vector<Tuning> tunings(const Params& params, const Limits& limits) {
  std::vector<std::string> order{four_lane,       staggered,      chain_and_helper, rows_on_chip,
                                 one_row_on_chip, matrix_on_chip, one_thread};
  const auto favour = [&](const char* shape) {
    const auto found = std::ranges::find(order, shape);
    std::rotate(order.begin(), found, found + 1);
  };
  // Above this a card holds too few hashes to hide a wait for device memory.
  if (params.memory_bytes() >= 64 * MiB) {
    for (const char* shape : {one_row_on_chip, rows_on_chip, chain_and_helper}) favour(shape);
  }
  if (params.memory_bytes() >= 16 * MiB && limits.free_warps) favour(staggered);
  if (params.memory_bytes() <= 16 * KiB) favour(matrix_on_chip);
  if (limits.kind == DeviceKind::cpu) favour(one_thread);

  std::vector<Tuning> all;
  for (const std::string& shape : order) all.push_back({.kernel = shape});
  if (limits.kind == DeviceKind::cpu) return all;
  for (const std::string& shape : order) {
    const bool in_teams = shape == chain_and_helper || shape == staggered;
    using Sizes = std::vector<std::uint64_t>;
    for (const std::uint64_t depth :
         in_teams ? Sizes{8, 16} : Sizes{4, 8, 16, shape == four_lane ? 2U : 32U}) {
      all.push_back({.kernel = shape, .depth = depth});
    }
    for (const std::uint64_t group :
         in_teams ? Sizes{64, 128, 256, 384} : Sizes{shape == matrix_on_chip ? 8U : 64U, 128}) {
      all.push_back({.kernel = shape, .group = group});
    }
  }
  return all;
}

Bytes pack(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  Bytes messages;
  for (std::uint64_t lane = 0; lane < p.lanes; ++lane) {
    append(messages, lyra2::first_message(p, input, lane));
  }
  return messages;
}

}  // namespace

Program sponge_program(const Lyra2Shape& p, std::uint64_t group, std::uint64_t shared_bytes,
                       std::vector<Define> defines, std::vector<std::string> files,
                       std::vector<std::string> kernels) {
  defines.insert(defines.end(), {{"SPONGE", static_cast<std::uint64_t>(p.sponge)},
                                 {"BLOCKS", p.blocks},
                                 {"DRAFT", p.is_draft() ? 1U : 0U},
                                 {"STATE_WORDS", state_words}});
  files.insert(files.begin(),
               {"grid_row.cl", "blake2_round.cl", "lyra2_sponge.cl", "lyra2_schedule.cl"});
  return make_program(group, shared_bytes, std::move(defines), files, std::move(kernels));
}

LaunchPlan between_ends(const Lyra2Shape& p, Program program, Stage mix, const Limits& limits) {
  const std::uint64_t group = plain_group(limits);
  mix.program = 1;
  mix.numbers = {p.lane_rows(), mix.units(), p.lanes, p.outlen};
  return {.programs = {sponge_program(p, group, 0, {{"SPIN", 2}, {"LANES", 1}}, {"lyra2_ends.cl"},
                                      {"lyra2_start", "lyra2_finish"}),
                       std::move(program)},
          .stages = {{.kernel = "lyra2_start",
                      .numbers = mix.numbers,
                      .items_per_hash = p.lanes,
                      .items_per_group = group},
                     mix,
                     {.kernel = "lyra2_finish", .numbers = mix.numbers, .items_per_group = group}},
          .main_stage = 1,
          .matrix_bytes = p.matrix_bytes(),
          .state_bytes = p.lanes * state_words * 8};
}

SchemeKernels lyra2_kernels() { return {names(), tunings, plan, pack}; }

}  // namespace gpubench::gpu
