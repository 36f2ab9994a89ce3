#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/records/earlier.hpp"
#include "measure/sweep/device.hpp"
#include "measure/sweep/shard.hpp"

namespace gpubench::sweep {

// One parameter set, and who measures it. The devices must outlive it.
struct Point {
  ParamsPtr params;
  std::vector<SweepDevice*> devices;
  double nominal_seconds;  // by which shards are balanced
};

// How a sweep is carried out. None of it changes a result.
struct SweepOptions {
  std::string output{};
  std::optional<Shard> shard{};
  bool force = false;
  bool retune = false;
  bool dry_run = false;

  // The earlier record that makes measuring needless, or null.
  [[nodiscard]] const Record* settled(const EarlierRecords& earlier, Record wanted) const;
};

// Keeps the points of the options' shard, if it has one.
void keep_shard(std::vector<Point>& points, const SweepOptions& options);

// The leading devices that can work at once: different cards, or else the first alone.
std::span<SweepDevice* const> first_together(std::span<SweepDevice* const> devices);

// What is still to be measured. Cards that work at once take the time of the slowest.
struct Outstanding {
  std::uint64_t records = 0;
  std::uint64_t settled = 0;
  double seconds = 0;

  Outstanding& operator+=(const Outstanding& more);
  // "12 of 40 records to measure, in about 3 min"
  [[nodiscard]] std::string describe() const;
};
Outstanding outstanding(const Point& point, const EarlierRecords& earlier,
                        const SweepOptions& options);

}  // namespace gpubench::sweep
