
#include "measure/records/earlier.hpp"

namespace gpubench {

namespace {

bool answers(const Record& record, const Record& wanted) {
  const auto code_of = [](const Record& one) {
    return std::tie(one.provenance.version, one.provenance.commit, one.device.driver,
                    one.device.compute_units);
  };
  if (code_of(record) != code_of(wanted)) return false;
  if (record.source == Source::measured)
    return record.options.seed == wanted.options.seed &&
           (wanted.options.round == 0 || record.options.round == wanted.options.round) &&
           record.options.max_seconds >= wanted.options.max_seconds;
  // --cards can change any figure of a card; whatever matters shows in the ceiling.
  const auto rate_of = [](const Record& one) { return one.figures ? one.figures->rate.median : 0; };
  return rate_of(record) == rate_of(wanted);
}

}  // namespace

void EarlierRecords::add(std::vector<Record> records) {
  for (Record& record : records)
    repeats_[measurement_key(record, Hosts::pooled)].push_back(std::move(record));
}

const Record* EarlierRecords::find(const Record& wanted, bool retune) const {
  const auto found =
      repeats_.empty() ? repeats_.end() : repeats_.find(measurement_key(wanted, Hosts::pooled));
  if (found == repeats_.end()) return nullptr;
  std::vector<const Record*> repeats;
  for (const Record& record : found->second) {
    if (!wanted.shard.empty() || record.source != Source::measured ||
        record.provenance.host.name == wanted.provenance.host.name)
      repeats.push_back(&record);
  }
  // A wrong hash overturns the rate whatever its seed or build, as it does in a report.
  if (repeats.empty() || standing_of(repeats)->status == Status::mismatch) return nullptr;
  std::erase_if(repeats, [&](const Record* record) {
    const bool was_not_tuned =
        retune && record->figures && record->figures->tuning_source == "remembered";
    return record->failed() || was_not_tuned || !answers(*record, wanted);
  });
  return standing_of(repeats);
}

bool lacked_free_memory(const Record& record) {
  return record.status == Status::infeasible && record.bytes_needed != 0 &&
         record.bytes_needed <= std::min(record.device.memory_bytes, record.options.memory_cap);
}

}  // namespace gpubench
