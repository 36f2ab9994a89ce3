// Which records repeat one measurement, and which of them stands. Every command asks here.
#pragma once

#include <algorithm>
#include <vector>

#include "measure/records/record.hpp"
#include "measure/records/tradeoff_record.hpp"

namespace gpubench {

// Seconds since 1970, from an ISO 8601 date with any offset. One that cannot be read is earliest.
double instant_of(const Provenance& provenance);

// The later record stands, but an error or a refusal never replaces a rate or a wrong hash.
constexpr bool supersedes(Status later, Status earlier) {
  const auto is_result = [](Status status) {
    return status == Status::ok || status == Status::mismatch;
  };
  return is_result(later) || !is_result(earlier);
}

using Supersedes = bool(Status later, Status earlier);

template <class AnyRecord>
void sort_by_date(std::vector<const AnyRecord*>& records) {
  std::ranges::stable_sort(records, {},
                           [](const AnyRecord* record) { return instant_of(record->provenance); });
}

// Of records of one measurement, in the order read. Null if there is none.
template <class AnyRecord>
const AnyRecord* standing_of(std::vector<const AnyRecord*> repeats, Supersedes* rule = supersedes) {
  sort_by_date(repeats);
  const AnyRecord* standing = nullptr;
  for (const AnyRecord* record : repeats) {
    if (standing == nullptr || rule(record->status, standing->status)) standing = record;
  }
  return standing;
}

// A scheduler may put a task on any node, so hosts with one kind of processor can count as one.
enum class Hosts : std::uint8_t { pooled_if_sharded, pooled };

// The choices that the user took from the tuner, in words.
std::vector<std::string> imposed_tuning(const Record& record);
// Equal exactly for records of one participant.
std::string participant_key(const Record& record, Hosts hosts = Hosts::pooled_if_sharded);
// Equal exactly for records of one participant on one parameter set.
std::string measurement_key(const Record& record, Hosts hosts);

// One for each measurement, oldest first.
std::vector<const Record*> standing_records(std::vector<const Record*> records, Hosts hosts,
                                            Supersedes* rule = supersedes);

// Equal for records of one hash or graph under one choice of strategies.
std::string subject_key(const TradeoffRecord& record);
// By subject, and then by falling share.
std::vector<const TradeoffRecord*> standing_tradeoffs(std::span<const TradeoffRecord> records);

}  // namespace gpubench
