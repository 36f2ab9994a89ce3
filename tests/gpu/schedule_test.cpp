#include <gmock/gmock.h>

#include <random>

#include "gpu/schedule.hpp"
#include "schemes/list.hpp"

namespace gpubench::gpu {
namespace {

// Plays one ring through three lifetimes, finding places as kernels/stagger.cl does.
void expect_a_place_for_every_slab(const Schedule& schedule, std::uint64_t rows) {
  std::vector<std::uint64_t> free_from(schedule.places_in_ring());  // a tick, by place
  for (std::uint64_t born = 0; born < 3 * schedule.ticks; ++born) {
    std::uint64_t slab = 0;
    for (std::uint64_t age = 0; age < schedule.ticks; ++age) {
      for (; slab << schedule.slab_bits < std::min(schedule.unit_at[age + 1], rows); ++slab) {
        const std::uint64_t first = schedule.first_place[slab];
        const std::uint64_t place = first + born % (schedule.first_place[slab + 1] - first);
        ASSERT_LE(free_from.at(place), born + age) << "slab " << slab << ", born " << born;
        free_from[place] = born + schedule.ticks;
      }
    }
    ASSERT_EQ(slab, schedule.slabs);
  }
}

TEST(Schedule, DoesEveryUnitOnceAndGivesNoTwoLiveHashesOnePlace) {
  std::seed_seq seed{13};
  std::mt19937_64 dice(seed);
  int staggered = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const bool is_lyra2 = trial % 2 == 0;
    const std::uint64_t lanes = 1 + dice() % 3;
    const std::uint64_t size = 4 * lanes * (2 + dice() % (std::uint64_t{4} << dice() % 12));
    const ParamsPtr params = find_scheme(is_lyra2 ? "lyra2" : "argon2id")
                                 .parse({{"mcost", std::to_string(size)},
                                         {"threads", std::to_string(lanes)},
                                         {"tcost", std::to_string(1 + dice() % 4)}});
    const std::uint64_t batch = 1 + dice() % 700;
    SCOPED_TRACE(params->describe() + ", batch " + std::to_string(batch));
    const LaunchPlan plan = plan_for(
        *params, {"staggered"},
        {.group_size = 1024, .shared_bytes = 227 * KiB, .shuffle_width = 32, .free_warps = true});
    const Schedule schedule = schedule_for(plan, batch);
    EXPECT_GE(schedule.rings * schedule.ticks, batch);
    if (schedule.ticks == 1) continue;
    ++staggered;

    const Stage& stage = plan.stages[plan.main_stage];
    EXPECT_EQ(schedule.unit_at[schedule.ticks], stage.units());
    for (std::uint64_t age = 0; age < schedule.ticks; ++age) {
      const std::uint64_t first = schedule.unit_at[age];
      const std::uint64_t last = schedule.unit_at[age + 1];
      ASSERT_LE(first, last);
      EXPECT_LE(last - first, schedule.tick_units);
      if (first == last) continue;
      EXPECT_LE(last, std::min(stage.next_stop(first), stage.phase_end(first)));
    }
    expect_a_place_for_every_slab(schedule, size / lanes);
  }
  EXPECT_GT(staggered, 200);
}

}  // namespace
}  // namespace gpubench::gpu
