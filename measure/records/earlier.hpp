#pragma once

#include <unordered_map>

#include "measure/records/standing.hpp"

namespace gpubench {

// What has been measured already, for a sweep that goes on.
class EarlierRecords {
 public:
  void add(std::vector<Record> records);
  // The record that stands for what `wanted` asks, or null. A failure answers nothing, and neither
  // does a record of another build, driver or seed, or one that had less time than is now allowed.
  // Only a shard takes another host's.
  [[nodiscard]] const Record* find(const Record& wanted, bool retune = false) const;

 private:
  std::unordered_map<std::string, std::vector<Record>> repeats_;
};

// Whether the point was refused only because other programs held memory at the time.
bool lacked_free_memory(const Record& record);

}  // namespace gpubench
