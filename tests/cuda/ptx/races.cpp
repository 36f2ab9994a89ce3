#include "tests/cuda/ptx/races.hpp"

#include <algorithm>

namespace ptx {
namespace {

void join(Races::Times& into, const Races::Times& other) {
  for (std::size_t i = 0; i < into.size(); ++i) into[i] = std::max(into[i], other[i]);
}

}  // namespace

Lanes Races::unordered(const Record& record, const Access& access) const {
  const Knowledge& known = warps_[access.warp];
  if (record.time <= known.of_warps[record.warp]) return 0;
  if (record.warp != access.warp) return record.lanes;
  Lanes lanes = 0;
  for_each_lane(record.lanes & ~(1U << access.lane), [&](unsigned lane) {
    if (record.time > known.of_lanes[access.lane][lane]) lanes |= 1U << lane;
  });
  return lanes;
}

void Races::note(const Access& access, std::size_t offset, unsigned bytes) {
  const Knowledge& known = warps_[access.warp];
  const Record fresh{.lanes = 1U << access.lane,
                     .time = known.now,
                     .line = access.line,
                     .bytes = static_cast<std::uint16_t>(((1U << bytes) - 1) << offset % 16),
                     .warp = static_cast<std::uint8_t>(access.warp),
                     .writes = access.writes};
  std::vector<Record>& cell = cells_[offset / 16];
  bool merged = false;
  for (Record& old : cell) {
    if ((old.bytes & fresh.bytes) == 0) continue;
    const bool conflicts = old.writes ? !access.writes || access.changes : access.writes;
    if (const Lanes others = conflicts ? unordered(old, access) : 0; others != 0) {
      const unsigned thread =
          old.warp * warp_size + static_cast<unsigned>(std::countr_zero(others));
      throw Violation(Violation::other, access.lane,
                      "a race in shared memory at byte " + std::to_string(offset) +
                          ": no barrier follows the " + (old.writes ? "write" : "read") +
                          " by thread " + std::to_string(thread) + " at PTX line " +
                          std::to_string(old.line));
    }
    // Forget what this access stands for from now on.
    if (access.writes) {
      old.bytes &= static_cast<std::uint16_t>(~fresh.bytes);
    } else if (!old.writes && old.warp == fresh.warp && old.bytes == fresh.bytes) {
      if (old.time == fresh.time) {
        old.lanes |= fresh.lanes;
        merged = true;
      } else {
        old.lanes &= old.time <= known.of_warps[old.warp] ? 0 : ~fresh.lanes;
      }
    }
  }
  std::erase_if(cell, [](const Record& old) { return old.bytes == 0 || old.lanes == 0; });
  if (!merged) cell.push_back(fresh);
}

void Races::meet(unsigned warp, Lanes lanes, bool whole) {
  Knowledge& known = warps_[warp];
  if (whole) {
    known.of_warps[warp] = known.now;
  } else {
    Times all{};
    for_each_lane(lanes, [&](unsigned lane) { join(all, known.of_lanes[lane]); });
    for_each_lane(lanes, [&](unsigned lane) { all[lane] = known.now; });
    for_each_lane(lanes, [&](unsigned lane) { known.of_lanes[lane] = all; });
  }
  ++known.now;
}

void Races::arrive(unsigned warp, Times& barrier) {
  meet(warp, 0, true);
  join(barrier, warps_[warp].of_warps);
}

void Races::leave(unsigned warp, const Times& barrier) { join(warps_[warp].of_warps, barrier); }

}  // namespace ptx
