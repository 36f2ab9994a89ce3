#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "measure/records/record.hpp"

// Records from any files and machines, brought together by parameter set.
namespace gpubench {

// One device of one host in one role, under the options that change its result.
struct Participant {
  std::string label{};            // short, and unique within its role: "cuda:0", "cpu@login1"
  const Record* first = nullptr;  // gives its device, host, role and source
  std::size_t results = 0;        // the parameter sets for which it has a rate

  std::set<std::string> hosts{};  // that measured it: several where a sweep was sharded

  [[nodiscard]] bool is_gpu() const { return first->device.kind == DeviceKind::gpu; }
};

struct Entry {
  std::size_t participant = 0;  // in Join::participants
  const Record* record = nullptr;
  std::optional<double> raised_ceiling{};  // today's, where the record's own is lower
  std::optional<double> passed_ceiling{};  // its card's, where an imported rate is above it

  [[nodiscard]] bool ok() const { return record->figures.has_value(); }
  [[nodiscard]] double rate() const { return record->figures->rate.median; }
  // Beside a rate that is not itself a ceiling.
  [[nodiscard]] std::optional<double> ceiling() const;
};

struct ParameterSet {
  ParamsPtr params{};
  // Sets have the same number exactly when they differ in the swept cost alone.
  std::size_t family = 0;
  std::vector<Entry> entries{};     // one for each participant, defenders first
  std::optional<Entry> defender{};  // the one that advantages are against; it has a rate
  bool recommended = false;         // by `tune`, for that defender
  const Advice* advice = nullptr;   // from its latest answer for the scheme, if that has this set

  // The participant's entry, if it has a rate.
  [[nodiscard]] const Entry* result_of(std::size_t participant) const;
  // Of one login on the defender.
  [[nodiscard]] std::optional<double> latency() const;
  // As `login_times` gives it, for a reader.
  [[nodiscard]] std::optional<double> login_seconds() const;
  [[nodiscard]] std::optional<double> advantage(double attacker_rate) const;
  // The defender's cores that would hash as fast.
  [[nodiscard]] std::optional<double> worth_in_cores(double attacker_rate) const;
};

// A defender's latency; or, in a record of `tune`, the hash times that its advice rests on, so that
// a reader meets the figure that `tune` printed.
std::optional<Samples> login_times(const Record& record);

// It points into the records, which must outlive it.
struct Join {
  std::vector<Participant> participants{};  // in the order met
  std::vector<ParameterSet> sets{};         // by scheme, then family, then swept cost
  std::optional<std::size_t> defender{};    // the chosen participant
  std::vector<std::string> notes{};         // on repeats, and on the choice of defender
};

// `defender` is a label, id, host or name, or empty; a UsageError lists the choices.
Join join_records(std::span<const Record> records, const std::string& defender = "");

}  // namespace gpubench
