// Two runs, point by point.
#pragma once

#include <span>
#include <vector>

#include "records/record.hpp"

namespace gpubench {

// In the order of their concern.
enum class Change : std::uint8_t { lost, slower, faster, unknown, same, gained, no_rate };

struct ComparedPoint {
  const Record* before = nullptr;
  const Record* after = nullptr;
  std::optional<double> ratio{};  // of the rates, after over before
  std::optional<Ratio> range{};  // none where a measurement has too few samples; a model's is exact
  Change change = Change::no_rate;

  // A point that has lost its rate counts too.
  [[nodiscard]] bool is_surely_below(double limit) const {
    return change == Change::lost || (range && range->most < limit);
  }
};

// It points into the records, which must outlive it.
struct Comparison {
  std::vector<ComparedPoint> points{};  // by change, and then by rising ratio
  std::vector<const Record*> only_before{};
  std::vector<const Record*> only_after{};
};

// Within each run, only the records that stand are compared.
Comparison compare_runs(std::span<const Record> before, std::span<const Record> after);

}  // namespace gpubench
