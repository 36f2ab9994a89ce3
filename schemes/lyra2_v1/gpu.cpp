#include "schemes/lyra2/gpu.hpp"

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "schemes/lyra2_v1/params.hpp"
#include "schemes/lyra2_v1/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* thread_on_chip = "thread-on-chip";
constexpr std::uint64_t most_on_chip = 48 * KiB;

// Cells that a thread holds in registers. If that is a whole row, the row before is never read.
std::uint64_t depth_for(std::uint64_t columns, std::uint64_t wanted, std::uint64_t most) {
  std::uint64_t depth = std::min(wanted != 0 ? wanted : most, most);
  while (columns % depth != 0) --depth;
  return depth;
}

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const auto& p = dynamic_cast<const Lyra2V1Params&>(params);
  const Lyra2Shape& shape = p.shape;
  const bool on_chip = tuning.kernel == matrix_on_chip || tuning.kernel == thread_on_chip;
  const std::uint64_t lanes =
      tuning.kernel == one_thread || tuning.kernel == thread_on_chip ? 1 : 4;
  const std::uint64_t mailbox_bytes = lanes == 4 && limits.shuffle_width < lanes ? 4 * 3 * 8 : 0;
  // On a CPU one program serves all small sizes, since compiling takes long and constants gain
  // little.
  const bool is_gpu = limits.kind == DeviceKind::gpu;
  const std::uint64_t least_room = is_gpu ? 0 : std::min(most_on_chip, limits.shared_bytes / 2);
  const std::uint64_t shared_bytes =
      mailbox_bytes + (on_chip ? std::max(p.memory_bytes(), least_room) : 0);
  if (shared_bytes > limits.shared_bytes)
    throw Infeasible("the on-chip memory for " + tuning.kernel, shared_bytes, limits.shared_bytes);

  const std::uint64_t threads = tuning.group != 0 ? tuning.group : plain_group(limits);
  const std::uint64_t hashes = std::bit_floor(std::clamp<std::uint64_t>(
      threads / lanes, 1, limits.shared_bytes / std::max<std::uint64_t>(shared_bytes, 1)));
  const bool holds_cells = is_gpu && tuning.kernel != one_thread;
  const std::uint64_t depth =
      depth_for(shape.columns, tuning.depth, !holds_cells ? 1 : (lanes == 4 ? 8 : 4));

  const std::uint64_t units = shape.rows + p.wandering_rows();
  const Program mix =
      sponge_program(shape, lanes * hashes, hashes * shared_bytes,
                     {{"SPIN", Lyra2V1Params::spin},
                      {"LANES", lanes},
                      {"TEAM", lanes},
                      {"ON_CHIP", on_chip ? 1U : 0U},
                      {"DEPTH", depth},
                      {"MAILBOX_BYTES", hashes * mailbox_bytes},
                      {"ROWS", is_gpu ? shape.rows : 0},
                      {"COLUMNS", is_gpu ? shape.columns : 0},
                      {"ODD_PASS_ROWS", is_gpu ? p.odd_pass_rows() : 0},
                      {"FOLLOWS_INDEX", p.variant == Lyra2V1Params::Variant::rev3 ? 1U : 0U}},
                     {"lyra2_v1_matrix.cl", "lyra2_v1_mix.cl"}, {"lyra2_v1_mix"});
  LaunchPlan plan = between_ends(
      shape, mix,
      {.kernel = "lyra2_v1_mix", .items_per_group = hashes, .phase_ends = {shape.rows, units}},
      limits);
  plan.stages[plan.main_stage].numbers = {shape.rows, shape.columns, p.odd_pass_rows(), units};
  plan.tuning = {.kernel = tuning.kernel,
                 .batch = tuning.batch,
                 .group = lanes * hashes,
                 .depth = depth,
                 .slice = tuning.slice};
  // A launch should last a millisecond or so, and a coin's hash takes some tens of microseconds.
  plan.waves = std::clamp<std::uint64_t>(8192 / saturating_product(units, shape.columns), 1, 64);
  const double rereads = is_gpu && depth == shape.columns ? 0 : real(units - 1);
  if (!on_chip) {
    plan.traffic_bytes = (3 * real(shape.rows) - 4 + 4 * real(p.wandering_rows()) + rereads) *
                         real(shape.row_bytes());
  }
  return plan;
}

std::vector<Tuning> tunings(const Params& params, const Limits& limits) {
  // With one thread for each hash, the chip must hold enough of them to fill its warps.
  const std::uint64_t bytes = params.memory_bytes();
  std::vector<std::string> order{four_lane, one_thread};
  if (bytes <= most_on_chip)
    order.insert(order.begin() + (bytes <= 16 * KiB ? 0 : 1), matrix_on_chip);
  if (bytes <= 6 * KiB) order.insert(order.begin() + (bytes <= 2 * KiB ? 0 : 1), thread_on_chip);
  if (limits.kind == DeviceKind::cpu) std::rotate(order.begin(), order.end() - 1, order.end());

  std::vector<Tuning> all;
  for (const std::string& kernel : order) all.push_back({.kernel = kernel});
  if (limits.kind == DeviceKind::cpu) return all;
  order.pop_back();
  for (const std::string& kernel : order) {
    all.push_back({.kernel = kernel, .depth = 2});
    for (const std::uint64_t group : {16U, 128U}) all.push_back({.kernel = kernel, .group = group});
  }
  return all;
}

Bytes pack(const Params& params, const Input& input) {
  return dynamic_cast<const Lyra2V1Params&>(params).first_message(input);
}

}  // namespace

SchemeKernels lyra2_v1_kernels() {
  return {{one_thread, four_lane, matrix_on_chip, thread_on_chip}, tunings, plan, pack};
}

}  // namespace gpubench::gpu
