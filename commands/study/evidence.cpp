#include "commands/study/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/foreign.hpp"
#include "measure/records/standing.hpp"

namespace gpubench::study {
namespace {

bool is_login(const Record& record, const std::string& device) {
  return record.role == Role::defender && record.device.id == device;
}

// Other programs can slow every sample alike, which the spread does not show.
Estimate trusted(const Record& record, const Samples& series) {
  return was_busy(&record) ? Estimate{series.median, HUGE_VAL} : median_of(series);
}

}  // namespace

Evidence::Evidence(std::span<const Record> records, std::vector<KnownAnswer> hashes,
                   std::vector<RandomnessTest> tests)
    : hashes_(std::move(hashes)), tests_(std::move(tests)) {
  Records all;
  for (const Record& record : records) all.push_back(&record);
  sort_by_date(all);
  for (const Record* record : all) {
    if (record->role == Role::defender) host_ = record->provenance.host;
  }
  std::map<std::uint64_t, Records> rounds;  // by seed
  for (const Record* record : all) {
    const Host& own = record->provenance.host;
    const bool is_elsewhere = record->device.kind == DeviceKind::cpu && !host_.cpu.empty() &&
                              (own.cpu != host_.cpu || own.cores != host_.cores);
    const bool lacks_latency =
        record->role == Role::defender && record->figures && !record->figures->latency;
    if (is_elsewhere || lacks_latency || record->source == Source::imported) {
      ++left_out_;
    } else {
      rounds[record->options.seed].push_back(record);
    }
  }
  for (const auto& [seed, round] : rounds)
    std::ranges::copy(standing_records(round, Hosts::pooled), std::back_inserter(records_));
  for (const Record* record : records_) {
    // Someone else's code is wrong wherever it was compiled for other parameters.
    if (record->status == Status::mismatch && !is_foreign(record->device))
      distrusted_.insert(record->device.id);
  }
  std::ranges::stable_sort(records_, {}, [](const Record* record) {
    return std::tuple(record->params->memory_bytes(), record->params->describe(),
                      record->device.id);
  });
}

Records Evidence::where(const std::function<bool(const Record&)>& wanted) const {
  Records found;
  for (const Record* record : records_) {
    if (record->figures && !distrusted_.contains(record->device.id) && wanted(*record))
      found.push_back(record);
  }
  return found;
}

Records Evidence::logins(const std::string& device) const {
  return where([&](const Record& record) { return is_login(record, device); });
}

const Record* Evidence::login(const std::string& device, const ParamsPtr& params,
                              std::uint64_t seed) const {
  const std::string wanted = params->describe();
  const Records found = where([&](const Record& record) {
    return is_login(record, device) && record.options.seed == seed &&
           record.params->describe() == wanted;
  });
  return found.empty() ? nullptr : found.front();
}

bool Evidence::was_tried(const std::string& device, const ParamsPtr& params) const {
  return std::ranges::any_of(records_, [&](const Record* record) {
    return is_login(*record, device) && record->params->describe() == params->describe();
  });
}

bool Evidence::has_failure() const { return std::ranges::any_of(records_, &Record::failed); }

std::vector<std::string> Evidence::programs() const {
  std::set<std::string> ids;
  for (const Record* record : records_) {
    if (is_foreign(record->device) && record->device.id != own_command) {
      ids.insert(record->device.id);
    }
  }
  return {ids.begin(), ids.end()};
}

std::string Evidence::lack_of(const std::string& device) const {
  for (const Record* record : records_) {
    if (record->device.id != device || record->figures) continue;
    return fmt::format("{} gave no figure ({}): {}", code_name(device), name_of(record->status),
                       record->reason);
  }
  return "the records that it needs have not all been made, on a quiet machine";
}

std::uint64_t number(const Record& record, const std::string& key) {
  return record.params->count(key).value();
}

std::string word(const Record& record, const std::string& key) {
  return record.params->settings().at(key);
}

bool was_busy(const Record* record) {
  return std::ranges::count(record->warnings, "busy-host", &Warning::flag) != 0;
}

Estimate latency(const Record& login) { return trusted(login, *login.figures->latency); }

Estimate warm_latency(const Record& login) {
  return trusted(login, login.figures->warm_latency.value_or(*login.figures->latency));
}

Estimate rate(const Record& record) {
  if (record.source == Source::modelled) return {record.figures->rate.median, 0};
  return trusted(record, record.figures->rate);
}

std::string code_name(const std::string& id) {
  if (id == own_command) return "this program";
  if (!id.starts_with("cmd:") && !id.starts_with("phs:") && !id.starts_with("lib:")) return id;
  const std::string file =
      id.substr(4, id.starts_with("cmd:") ? id.find(' ') - 4 : std::string::npos);
  return file.substr(file.rfind('/') + 1);
}

bool is_measured_gpu(const Record& record) {
  return record.source == Source::measured && record.device.kind == DeviceKind::gpu;
}

std::string card_name(const Record& record) {
  if (record.source == Source::modelled) return record.device.name;
  return fmt::format("{} ({}{})", record.device.name, record.device.api,
                     record.device.kind == DeviceKind::cpu ? ", on the CPU" : "");
}

}  // namespace gpubench::study
