#include "measure/sweep/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "measure/sweep/forecast.hpp"

namespace gpubench::sweep {

const Record* SweepOptions::settled(const EarlierRecords& earlier, Record wanted) const {
  if (shard) wanted.shard = shard->name();
  const Record* found = force ? nullptr : earlier.find(wanted, retune);
  return found != nullptr && !lacked_free_memory(*found) ? found : nullptr;
}

void keep_shard(std::vector<Point>& points, const SweepOptions& options) {
  if (!options.shard) return;
  std::vector<double> seconds;
  for (const Point& point : points) seconds.push_back(point.nominal_seconds);
  const std::vector<std::uint64_t> shards = deal(seconds, options.shard->count);
  std::vector<Point> own;
  for (std::size_t at = 0; at < points.size(); ++at) {
    if (shards[at] == options.shard->index) own.push_back(std::move(points[at]));
  }
  points = std::move(own);
}

std::span<SweepDevice* const> first_together(std::span<SweepDevice* const> devices) {
  std::set<std::string> cards;
  for (const SweepDevice* device : devices) {
    if (!device->chosen().works_with_others || !cards.insert(device->chosen().info.id).second)
      break;
  }
  return devices.first(std::max<std::size_t>(cards.size(), 1));
}

Outstanding& Outstanding::operator+=(const Outstanding& more) {
  records += more.records;
  settled += more.settled;
  seconds += more.seconds;
  return *this;
}

std::string Outstanding::describe() const {
  if (records == 0) return fmt::format("none of the {} records is left to measure", settled);
  return fmt::format("{} of {} records to measure, in {}", records, records + settled,
                     roughly(seconds));
}

Outstanding outstanding(const Point& point, const EarlierRecords& earlier,
                        const SweepOptions& options) {
  Outstanding left;
  for (std::span<SweepDevice* const> rest = point.devices; !rest.empty();) {
    const std::span<SweepDevice* const> together = first_together(rest);
    double slowest = 0;
    for (const SweepDevice* device : together) {
      const Record wanted = device->wanted(point.params);
      const bool is_settled = options.settled(earlier, wanted) != nullptr;
      ++(is_settled ? left.settled : left.records);
      if (!is_settled) slowest = std::max(slowest, expected_seconds(wanted));
    }
    left.seconds += slowest;
    rest = rest.subspan(together.size());
  }
  return left;
}

}  // namespace gpubench::sweep
