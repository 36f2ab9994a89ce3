#include "measure/records/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/text.hpp"
#include "measure/records/rounds.hpp"
#include "measure/records/standing.hpp"

namespace gpubench {
namespace {

using Run = std::vector<const Record*>;
using Likeness = std::string (*)(const Record&);

// From the closest to the loosest. The host, the card behind an id, or the one device that was used
// may be the very thing that is compared.
constexpr std::array<Likeness, 5> likenesses{
    [](const Record& record) { return participant_key(record); },
    [](const Record& record) { return record.device.id + '\n' + join(imposed_tuning(record)); },
    [](const Record& record) { return record.device.id + '\n' + record.options.kernel; },
    [](const Record& record) { return record.device.id; },
    [](const Record& record) { return std::string(name_of(record.device.kind)); }};

Run standing_in(std::span<const Record> records, Supersedes* rule) {
  Run all;
  for (const Record& record : records) all.push_back(&record);
  return standing_records(std::move(all), Hosts::pooled_if_sharded, rule);
}

// Even a failure replaces a rate, but only a rate makes up for a wrong hash.
bool supersedes_in_new_run(Status later, Status earlier) {
  return earlier != Status::mismatch || later == Status::ok;
}

std::optional<Ratio> range_of(const Samples& after, const Samples& before) {
  if (is_of_rounds(after) == is_of_rounds(before)) return ratio_of(after, before);
  if (is_of_rounds(before)) return ratio_to_rounds(after.median, before);
  const std::optional<Ratio> inverse = ratio_to_rounds(before.median, after);
  if (!inverse) return {};
  return Ratio{1 / inverse->value, 1 / inverse->most, 1 / inverse->least};
}

ComparedPoint compare_point(const Record& before, const Record& after) {
  ComparedPoint point{&before, &after};
  if (!before.figures || !after.figures) {
    if (before.figures || after.figures)
      point.change = before.figures ? Change::lost : Change::gained;
    return point;
  }
  const double ratio = after.figures->rate.median / before.figures->rate.median;
  point.ratio = ratio;
  point.range = before.source == Source::modelled
                    ? Ratio{ratio, ratio, ratio}
                    : range_of(after.figures->rate, before.figures->rate);
  // A file that another program wrote back may have fewer digits.
  constexpr double rounding = 1e-6;
  point.change = !point.range                        ? Change::unknown
                 : point.range->most < 1 - rounding  ? Change::slower
                 : point.range->least > 1 + rounding ? Change::faster
                                                     : Change::same;
  return point;
}

// Pairs only records that are each the sole one of their likeness, so that nothing is guessed.
void pair_up(Likeness likeness, Comparison& comparison) {
  const std::array runs{&comparison.only_before, &comparison.only_after};
  if (runs[0]->empty() || runs[1]->empty()) return;
  std::unordered_map<std::string, std::array<std::vector<const Record**>, 2>> alike;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    for (const Record*& record : *runs[side]) {
      alike[fmt::format("{}\n{} {}\n{}", record->params->describe(), name_of(record->role),
                        name_of(record->source), likeness(*record))][side]
          .push_back(&record);
    }
  }
  for (const auto& [key, sides] : alike) {
    if (sides[0].size() != 1 || sides[1].size() != 1) continue;
    comparison.points.push_back(compare_point(*std::exchange(*sides[0][0], nullptr),
                                              *std::exchange(*sides[1][0], nullptr)));
  }
  for (Run* run : runs) std::erase(*run, nullptr);
}

}  // namespace

std::size_t Comparison::unjudged() const {
  if (only_before.empty() && only_after.empty()) return 0;
  const auto key = [](const Record* record) {
    return fmt::format("{}\n{} {}\n{}", record->params->describe(), name_of(record->role),
                       name_of(record->source), record->device.id);
  };
  std::unordered_set<std::string> paired;
  for (const ComparedPoint& point : points) paired.insert(key(point.before));
  // The old run may have had more hosts, so long as one of them found its pair.
  return static_cast<std::size_t>(
      std::ranges::count_if(
          only_before,
          [&](const Record* record) { return record->figures && !paired.contains(key(record)); }) +
      std::ranges::count_if(only_after,
                            [&](const Record* record) { return paired.contains(key(record)); }));
}

Comparison compare_runs(std::span<const Record> before, std::span<const Record> after) {
  Comparison comparison{.only_before = standing_in(before, supersedes),
                        .only_after = standing_in(after, supersedes_in_new_run)};
  for (const Likeness likeness : likenesses) pair_up(likeness, comparison);
  std::ranges::sort(comparison.points, {}, [](const ComparedPoint& point) {
    return std::tuple(point.change, point.ratio, point.before);
  });
  return comparison;
}

}  // namespace gpubench
