#include "measure/sweep/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>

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
  double slowest_card = 0;
  for (const SweepDevice* device : point.devices) {
    const Record wanted = device->wanted(point.params);
    if (options.settled(earlier, wanted) != nullptr) {
      ++left.settled;
      continue;
    }
    ++left.records;
    if (device->chosen().works_with_others) {
      slowest_card = std::max(slowest_card, expected_seconds(wanted));
    } else {
      left.seconds += expected_seconds(wanted);
    }
  }
  left.seconds += slowest_card;
  return left;
}

}  // namespace gpubench::sweep
