#include "gpu/schedule.hpp"

#include <algorithm>
#include <bit>

namespace gpubench::gpu {
namespace {

// Units of one cost, between which no launch has to end.
struct Stretch {
  std::uint64_t begin;
  std::uint64_t length;
  double cost;
  std::uint64_t ticks = 1;
};

// Gives up once there are more than `most`.
std::vector<Stretch> stretches_of(const LaunchPlan& plan, std::uint64_t most) {
  const Stage& stage = plan.stages[plan.main_stage];
  std::vector<Stretch> stretches;
  for (std::uint64_t at = 0; at < stage.units() && stretches.size() <= most;) {
    const auto phase = std::ranges::upper_bound(stage.phase_ends, at) - stage.phase_ends.begin();
    const std::uint64_t length = std::min(stage.phase_end(at), stage.next_stop(at)) - at;
    stretches.push_back(
        {at, length, real(length) * plan.stagger->unit_costs[static_cast<std::size_t>(phase)]});
    at += length;
  }
  return stretches;
}

// A tick lasts as long as its slowest hash, so each goes to the stretch whose ticks are longest.
void cut_into_ticks(std::vector<Stretch> stretches, Schedule& schedule) {
  for (std::uint64_t given = stretches.size(); given < schedule.ticks; ++given) {
    ++std::ranges::max_element(stretches, {}, [](const Stretch& each) {
        return each.cost / real(each.ticks);
      })->ticks;
  }
  std::uint64_t age = 0;
  for (const Stretch& each : stretches) {
    for (std::uint64_t i = 1; i <= each.ticks; ++i) {
      schedule.unit_at[++age] = each.begin + divide_up(each.length * i, each.ticks);
    }
    schedule.tick_units = std::max(schedule.tick_units, divide_up(each.length, each.ticks));
  }
}

void cut_into_slabs(std::uint64_t rows, Schedule& schedule) {
  const auto age_at = [&](std::uint64_t unit) {
    const auto* ends = schedule.unit_at.begin() + 1;
    return static_cast<std::uint64_t>(std::upper_bound(ends, ends + schedule.ticks, unit) - ends);
  };
  schedule.filling_ticks = age_at(rows);
  // Argon2 writes its first two blocks as it starts, so they share a slab.
  schedule.slab_bits =
      std::max<std::uint64_t>(std::bit_width((rows - 1) / Schedule::most_slabs), 1);
  schedule.slabs = ((rows - 1) >> schedule.slab_bits) + 1;
  for (std::uint64_t slab = 0; slab < schedule.slabs; ++slab) {
    const std::uint64_t holders = schedule.ticks - age_at(slab << schedule.slab_bits);
    schedule.first_place[slab + 1] =
        schedule.first_place[slab] + static_cast<std::uint32_t>(holders);
  }
}

}  // namespace

Schedule schedule_for(const LaunchPlan& plan, std::uint64_t batch) {
  const Schedule unstaggered{.rings = batch};
  if (!plan.stagger) return unstaggered;
  const std::uint64_t most_ticks = std::min(plan.stagger->most_ticks, Schedule::most_ticks);
  const std::uint64_t rings = round_up(divide_up(batch, most_ticks), plan.stagger->hashes_per_item);
  Schedule schedule{.ticks = divide_up(batch, rings), .rings = rings};
  const std::vector<Stretch> stretches = stretches_of(plan, schedule.ticks);
  if (stretches.size() > schedule.ticks) return unstaggered;
  cut_into_ticks(stretches, schedule);
  cut_into_slabs(plan.stagger->rows, schedule);
  return schedule;
}

std::uint64_t place_bytes(const LaunchPlan& plan, const Schedule& schedule) {
  if (schedule.slabs == 1) return round_up(plan.matrix_bytes, 128);
  return round_up(plan.matrix_bytes / plan.stagger->rows << schedule.slab_bits, 128);
}

std::uint64_t groups_for(const LaunchPlan& plan, const Schedule& schedule, std::size_t stage,
                         std::uint64_t hashes) {
  const Stage& work = plan.stages[stage];
  // The other stages serve one hash of each ring: the newest or the oldest.
  std::uint64_t count = schedule.ticks == 1 ? hashes : schedule.rings;
  if (plan.stagger && stage == plan.main_stage) {
    const std::uint64_t later_ticks = schedule.ticks - schedule.filling_ticks;
    count =
        divide_up(count, plan.stagger->hashes_per_item) *
        (plan.stagger->paired ? 2 * std::max(schedule.filling_ticks, later_ticks) : schedule.ticks);
  }
  return std::max<std::uint64_t>(divide_up(count * work.items_per_hash, work.items_per_group), 1);
}

}  // namespace gpubench::gpu
