#include "measure/records/rounds.hpp"

#include <functional>
#include <map>

#include "measure/records/standing.hpp"

namespace gpubench {
namespace {

constexpr const char* stopped_by_rounds = "rounds";

Record merged(const std::vector<const Record*>& rounds) {
  Record record = *rounds.back();
  Figures& figures = *record.figures;
  const auto across = [&](const auto& series_of) -> std::optional<Samples> {
    std::vector<double> medians;
    for (const Record* round : rounds) {
      if (const std::optional<Samples> series = std::invoke(series_of, *round->figures))
        medians.push_back(series->median);
    }
    if (medians.empty()) return {};
    return summarise(medians, stopped_by_rounds);
  };
  figures.rate = across(&Figures::rate).value_or(figures.rate);
  for (const auto series : {&Figures::warm_rate, &Figures::latency, &Figures::warm_latency})
    figures.*series = across(series);
  for (const Record* round : rounds) {
    for (const Warning& warning : round->warnings) {
      if (std::ranges::count(record.warnings, warning.flag, &Warning::flag) == 0)
        record.warnings.push_back(warning);
    }
  }
  record.options.round = rounds.size();
  return record;
}

}  // namespace

bool is_of_rounds(const Samples& series) { return series.stopped == stopped_by_rounds; }

void merge_rounds(std::vector<Record>& records) {
  // Another build's rounds, or another seed's, are another measurement.
  std::map<std::string, std::map<std::uint64_t, std::vector<const Record*>>> repeats;
  for (const Record& record : records) {
    if (record.options.round == 0) continue;
    repeats[measurement_key(record, Hosts::pooled_if_sharded) + record.provenance.commit +
            record.device.driver + std::to_string(record.options.seed)][record.options.round]
        .push_back(&record);
  }
  std::vector<bool> is_dropped(records.size());
  const auto place_of = [&](const Record* record) {
    return static_cast<std::size_t>(record - records.data());
  };
  for (const auto& [key, by_round] : repeats) {
    std::vector<const Record*> rounds;
    bool is_wrong = false;
    for (const auto& [round, all] : by_round) {
      const Record* standing = standing_of(all);
      is_wrong = is_wrong || standing->status == Status::mismatch;
      if (standing->figures) rounds.push_back(standing);
      for (const Record* record : all) is_dropped[place_of(record)] = record->figures.has_value();
    }
    if (is_wrong || rounds.empty()) continue;
    sort_by_date(rounds);
    const std::size_t place = place_of(rounds.back());
    if (rounds.size() > 1) records[place] = merged(rounds);
    is_dropped[place] = false;
  }
  std::erase_if(records, [&](const Record& record) { return is_dropped[place_of(&record)]; });
}

}  // namespace gpubench
