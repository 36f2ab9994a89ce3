#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "schemes/lyra2/gpu.hpp"

namespace gpubench::gpu {
namespace {

struct Shape {
  const char* name;
  std::uint64_t lanes;
  std::uint64_t depth;  // by default
  std::uint64_t rows_on_chip;
  bool matrix_on_chip;
};

constexpr std::array shapes{Shape{one_thread, 1, 0, 0, false}, Shape{four_lane, 4, 4, 0, false},
                            Shape{rows_on_chip, 4, 16, 2, false},
                            Shape{one_row_on_chip, 4, 16, 1, false},
                            Shape{matrix_on_chip, 4, 0, 0, true}};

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

}  // namespace

Lyra2Mix mix_alone(const Lyra2Params& params, const Tuning& tuning, const Limits& limits) {
  const Layout layout = lay_out(params, tuning, limits);
  const Shape& shape = layout.shape;
  return {.group = layout.group,
          .depth = shape.depth,
          .shared_bytes = layout.shared_bytes,
          .defines = {{"LANES", shape.lanes},
                      {"DEPTH", shape.depth},
                      {"ROWS_ON_CHIP", shape.rows_on_chip},
                      {"MATRIX_ON_CHIP", shape.matrix_on_chip ? 1U : 0U},
                      {"TEAM", layout.team},
                      {"CHAINS_PER_GROUP", layout.chains},
                      {"SLOT_BYTES", layout.slot_bytes},
                      {"MAILBOX_OFFSET", layout.mailbox_offset}},
          .files = {"lyra2_streams.cl", "lyra2_passes.cl", "lyra2_mix.cl"},
          .items_per_hash = params.lanes,
          .items_per_group = layout.chains,
          .lanes_meet_in_group = shape.matrix_on_chip,
          .matrix_on_chip = shape.matrix_on_chip};
}

}  // namespace gpubench::gpu
