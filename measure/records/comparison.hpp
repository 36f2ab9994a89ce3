// Two runs, point by point.
#pragma once

#include <span>
#include <vector>

#include "measure/records/record.hpp"

namespace gpubench {

// In the order of their concern.
enum class Change : std::uint8_t { lost, slower, faster, unknown, same, gained, no_rate };

struct ComparedPoint {
  const Record* before = nullptr;
  const Record* after = nullptr;
  std::optional<double> ratio{};  // of the rates, after over before
  std::optional<Ratio> range{};  // none where a measurement has too few samples; a model's is exact
  Change change = Change::no_rate;
};

// It points into the records, which must outlive it.
struct Comparison {
  std::vector<ComparedPoint> points{};  // by change, and then by rising ratio
  std::vector<const Record*> only_before{};
  std::vector<const Record*> only_after{};

  // Records with no pair, though the old run has a rate for their parameters, role and device that
  // may be theirs to be judged by.
  [[nodiscard]] std::size_t unjudged() const;
};

// The old run counts with the records that stand, and the new one with its latest, even a failure.
Comparison compare_runs(std::span<const Record> before, std::span<const Record> after);

}  // namespace gpubench
