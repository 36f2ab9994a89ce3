#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "core/lyra2_schedule.hpp"
#include "gpu/schemes.hpp"

namespace gpubench::gpu {
namespace {

constexpr std::uint64_t state_words = 20;

struct Shape {
  const char* name;
  std::uint64_t lanes;
  std::uint64_t depth;  // by default
  std::uint64_t rows_on_chip;
  bool matrix_on_chip;
};

constexpr Shape one_thread{"one-thread", 1, 0, 0, false};
constexpr Shape four_lane{"four-lane", 4, 4, 0, false};
constexpr Shape rows_on_chip{"rows-on-chip", 4, 16, 2, false};
constexpr Shape one_row_on_chip{"one-row-on-chip", 4, 16, 1, false};
constexpr Shape matrix_on_chip{"matrix-on-chip", 4, 0, 0, true};
constexpr std::array shapes{one_thread, four_lane, rows_on_chip, one_row_on_chip, matrix_on_chip};

// How chains lie in a work-group and in its shared memory.
struct Layout {
  Shape shape;
  std::uint64_t group = 0;
  std::uint64_t team = 0;  // threads for one chain
  std::uint64_t chains = 0;
  std::uint64_t slot_bytes = 0;  // for one chain, or for one hash with the matrix on chip
  std::uint64_t mailbox_offset = 0;
  std::uint64_t shared_bytes = 0;
};

Shape resolve_shape(const Lyra2Params& p, const Tuning& tuning) {
  const auto* found = std::ranges::find(shapes, tuning.kernel, &Shape::name);
  Shape shape = *found;
  if (p.lanes > 1 && shape.rows_on_chip == 1) {
    throw Infeasible("with several lanes there is only one row to hold: use rows-on-chip");
  }
  if (p.lanes > 1) shape.rows_on_chip /= 2;
  if (shape.depth != 0 && tuning.depth != 0) shape.depth = tuning.depth;
  shape.depth = std::min(shape.depth, p.columns);
  return shape;
}

// Neighbouring chains then start 64 bytes apart in the banks, so their reads do not collide.
std::uint64_t bank_padded(std::uint64_t bytes) { return round_up(bytes + 64, 128) - 64; }

Layout lay_out(const Lyra2Params& p, const Tuning& tuning, const Limits& limits) {
  Layout layout{.shape = resolve_shape(p, tuning)};
  const Shape& shape = layout.shape;
  // A CPU runs a group's threads one after another, and its groups on different cores.
  const std::uint64_t cpu_group = shape.lanes == 1 ? 1 : 8;
  const std::uint64_t usual = limits.kind == DeviceKind::cpu ? cpu_group : warp;
  layout.group = std::max(tuning.group != 0 ? tuning.group : usual, shape.lanes);
  const std::uint64_t mailbox_bytes = shape.lanes == 4 && limits.shuffle_width == 0 ? 3 * 8 : 0;

  std::uint64_t slots = 0;
  if (shape.matrix_on_chip) {
    layout.team = 4;
    layout.slot_bytes = bank_padded(p.memory_bytes());
    const std::uint64_t hash_bytes = layout.slot_bytes + 4 * p.lanes * mailbox_bytes;
    slots = std::max<std::uint64_t>(
        std::min(layout.group / (4 * p.lanes), limits.shared_bytes / hash_bytes), 1);
    layout.chains = slots * p.lanes;
    layout.group = round_up(4 * layout.chains, 4 * layout.chains > warp ? warp : 4);
  } else {
    layout.group = std::bit_floor(layout.group);
    // With rows on chip few chains fit, so each has a warp: its spare threads speed the copies.
    const std::uint64_t widest = limits.shuffle_width != 0 ? limits.shuffle_width : warp;
    layout.team = shape.rows_on_chip != 0 ? std::min({layout.group, widest, warp}) : shape.lanes;
    // Where a team is narrower than a warp, the usual group would hold more rows than fit.
    if (shape.rows_on_chip != 0 && tuning.group == 0) layout.group = layout.team;
    layout.chains = layout.group / layout.team;
    slots = layout.chains;
    // Two chunks for each of three streams. Only setup has the third, so the held rows overlay it.
    const std::uint64_t cells =
        4 * shape.depth + std::max(2 * shape.depth, shape.rows_on_chip * p.columns);
    layout.slot_bytes = cells == 0 ? 0 : bank_padded(cells * p.blocks * 8);
  }
  layout.mailbox_offset = slots * layout.slot_bytes;
  layout.shared_bytes = layout.mailbox_offset + layout.group * mailbox_bytes;
  return layout;
}

// The first three rows of a lane move 5 rows between them, and each later one 5. Wandering reads
// the held rows once each, so holding them changes where the reads wait, not how many there are.
double traffic(const Lyra2Params& p, const Shape& shape) {
  if (shape.matrix_on_chip) return 0;
  const double setup = 5 * (real(p.rows) - 2 * real(p.lanes)) + (p.is_draft() ? 2 : 0);
  const double wandering = real(p.tcost) * real(p.rows) * (p.lanes == 1 ? 6 : 4);
  return (setup + wandering) * real(p.row_bytes());
}

Program mix_program(const Lyra2Params& p, const Layout& layout, std::vector<Define> defines) {
  defines.insert(defines.end(), {{"SPIN", p.spin()},
                                 {"ROUNDS", p.rounds},
                                 {"COLUMNS", p.columns},
                                 {"PARALLEL", p.lanes > 1 ? 1U : 0U},
                                 {"LANES", layout.shape.lanes},
                                 {"DEPTH", layout.shape.depth},
                                 {"ROWS_ON_CHIP", layout.shape.rows_on_chip},
                                 {"MATRIX_ON_CHIP", layout.shape.matrix_on_chip ? 1U : 0U},
                                 {"TEAM", layout.team},
                                 {"CHAINS_PER_GROUP", layout.chains},
                                 {"SLOT_BYTES", layout.slot_bytes},
                                 {"MAILBOX_OFFSET", layout.mailbox_offset}});
  return make_program(layout.group, layout.shared_bytes, defines,
                      {"grid_row.cl", "blake2_round.cl", "lyra2_sponge.cl", "lyra2_schedule.cl",
                       "lyra2_cells.cl", "lyra2_passes.cl", "lyra2_mix.cl"},
                      {"lyra2_mix"});
}

Program ends_program(std::uint64_t group, std::vector<Define> defines) {
  defines.insert(defines.end(), {{"SPIN", 2}, {"LANES", 1}});
  return make_program(
      group, 0, defines,
      {"grid_row.cl", "blake2_round.cl", "lyra2_sponge.cl", "lyra2_schedule.cl", "lyra2_ends.cl"},
      {"lyra2_start", "lyra2_finish"});
}

Plan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  const Layout layout = lay_out(p, tuning, limits);
  const std::vector<Define> sponge{{"SPONGE", static_cast<std::uint64_t>(p.sponge)},
                                   {"BLOCKS", p.blocks},
                                   {"DRAFT", p.is_draft() ? 1U : 0U},
                                   {"STATE_WORDS", state_words}};
  const std::uint64_t ends_group = plain_group(limits);
  const Numbers numbers{p.lane_rows(), p.passes(), p.lanes, p.outlen};

  Stage mix{.program = 1,
            .kernel = "lyra2_mix",
            .numbers = numbers,
            .items_per_hash = p.lanes,
            .items_per_group = layout.chains,
            .phase_ends = {p.lane_rows(), p.passes()}};
  if (p.lanes > 1 && !layout.shape.matrix_on_chip) {
    mix.stop_period = lyra2::wandering_period(p);
    mix.stops = lyra2::setup_meetings(p);
    mix.stops.push_back(p.lane_rows());
    mix.stops.push_back(p.lane_rows() + mix.stop_period + 1);
  }
  return {.tuning = {.kernel = layout.shape.name,
                     .batch = tuning.batch,
                     .group = layout.group,
                     .depth = layout.shape.depth,
                     .slice = tuning.slice},
          .programs = {ends_program(ends_group, sponge), mix_program(p, layout, sponge)},
          .stages = {{.kernel = "lyra2_start",
                      .numbers = numbers,
                      .items_per_hash = p.lanes,
                      .items_per_group = ends_group},
                     mix,
                     {.kernel = "lyra2_finish", .numbers = numbers, .items_per_group = ends_group}},
          .main_stage = 1,
          .waves = layout.shape.matrix_on_chip ? 16U : 1U,
          .matrix_bytes = p.memory_bytes(),
          .state_bytes = p.lanes * state_words * 8,

          .traffic_bytes = traffic(p, layout.shape)};
}

std::vector<Tuning> tunings(const Params& params, const Limits& limits) {
  std::array order{four_lane, rows_on_chip, one_row_on_chip, matrix_on_chip, one_thread};
  const auto favour = [&](const Shape& shape) {
    auto* found = std::ranges::find(order, std::string_view(shape.name), &Shape::name);
    std::rotate(order.begin(), found, found + 1);
  };
  // Above this a card holds too few hashes to hide a wait for device memory.
  if (params.memory_bytes() >= 64 * MiB) {
    favour(one_row_on_chip);
    favour(rows_on_chip);
  }
  if (params.memory_bytes() <= 16 * KiB) favour(matrix_on_chip);
  if (limits.kind == DeviceKind::cpu) favour(one_thread);

  std::vector<Tuning> all;
  all.reserve(8 * order.size());
  for (const Shape& shape : order) all.push_back({.kernel = shape.name});
  if (limits.kind == DeviceKind::cpu) return all;
  for (const Shape& shape : order) {
    for (const std::uint64_t depth : {4U, 8U, 16U, shape.rows_on_chip != 0 ? 32U : 2U}) {
      all.push_back({.kernel = shape.name, .depth = depth});
    }
    for (const std::uint64_t group : {shape.matrix_on_chip ? 8U : 64U, 128U}) {
      all.push_back({.kernel = shape.name, .group = group});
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

SchemeKernels lyra2_kernels() {
  std::vector<std::string> names(shapes.size());
  std::ranges::transform(shapes, names.begin(), &Shape::name);
  return {names, tunings, plan, pack};
}

}  // namespace gpubench::gpu
