// What more memory would buy an attacker.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/report/naming.hpp"
#include "commands/report/sections.hpp"
#include "core/text.hpp"
#include "measure/records/standing.hpp"

namespace gpubench::report {
namespace {

std::string uncapped_key(Record record) {
  record.options.memory_cap = unlimited;
  return participant_key(record);
}

// One attacker on one set, as it is given more memory.
struct Growth {
  const ParameterSet* set;
  bool on_gpu;
  Series series;
};

void add_growths(const Outline& outline, const ParameterSet& set, std::vector<Growth>& growths) {
  std::map<std::string, std::vector<const Entry*>> under_caps;
  for (const Entry& entry : set.entries) {
    const Record& record = *entry.record;
    if (!entry.ok() || record.role != Role::attacker || record.source == Source::imported) continue;
    if (record.options.memory_cap != unlimited || record.device.memory_bytes != 0) {
      under_caps[uncapped_key(record)].push_back(&entry);
    }
    // A CPU runs out of cores long before it runs out of memory.
    if (record.figures->curve.size() < 2 || record.device.kind != DeviceKind::gpu) continue;
    Series series{.label = outline.label(entry.participant) + ", tuning",
                  .origin = origin_of(record)};
    for (const CurvePoint& point : record.figures->curve) {
      series.points.push_back({real(point.memory_bytes), point.hashes_per_second});
    }
    growths.push_back({&set, true, series});
  }
  for (const auto& [key, entries] : under_caps) {
    if (entries.size() < 2) continue;
    const Record& first = *entries.front()->record;
    Series series{.label = shortened(first.device.id, 24) + ", capped", .origin = origin_of(first)};
    for (const Entry* entry : entries) {
      const std::uint64_t all = entry->record->device.memory_bytes;
      series.points.push_back(
          {real(std::min(entry->record->options.memory_cap, all == 0 ? unlimited : all)),
           entry->rate()});
    }
    growths.push_back({&set, first.device.kind == DeviceKind::gpu, series});
  }
}

}  // namespace

void add_device_memory_figure(const Outline& outline, FigureList& drawn) {
  constexpr std::size_t most = 6;
  std::vector<Growth> growths;
  for (const ParameterSet* set : outline.rows) {
    if (set->params->costly_bytes()) add_growths(outline, *set, growths);
  }
  if (std::ranges::any_of(growths, &Growth::on_gpu)) {
    std::erase_if(growths, [](const Growth& growth) { return !growth.on_gpu; });
  }
  Figure figure{
      .name = "device-memory",
      .title = "Rate against device memory",
      .caption =
          "Where a line still rises, more memory would buy more guesses. \"Tuning\" is the "
          "tuner's quick, unchecked trials of batch sizes; \"capped\" is whole runs under "
          "--device-memory.",
      .x = {.label = "Device memory", .unit = Unit::bytes, .log = true},
      .y = guess_axis};
  if (growths.size() > most)
    figure.caption += fmt::format(" It shows {} of {} series.", most, growths.size());
  for (Palette palette; Growth& growth : thinned(growths, most)) {
    growth.series.colour = palette.next(growth.set->params->scheme());
    std::ranges::stable_sort(growth.series.points, {}, &Coordinate::x);
    growth.series.label = set_label(*growth.set->params) + ", " + growth.series.label;
    figure.series.push_back(std::move(growth.series));
  }
  drawn.offer(std::move(figure));
}

}  // namespace gpubench::report
