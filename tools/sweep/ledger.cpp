#include "tools/sweep/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/units.hpp"

namespace gpubench::sweep {

using eval::Record;

std::string Ledger::identity_of(const Record& record) const {
  const eval::Options& options = record.options;
  const eval::Host& host = record.provenance.host;
  const DeviceInfo& device = record.device;
  // Not the PCI address: a scheduler shows each task whichever card it was given as the first.
  std::vector<std::string> parts{record.params->describe(),
                                 std::string(name_of(record.role)),
                                 std::string(name_of(record.source)),
                                 hosts_ == Hosts::by_name ? host.name : "",
                                 host.cpu,
                                 device.id,
                                 device.name,
                                 device.driver,
                                 record.provenance.version,
                                 record.provenance.commit};
  if (record.source == eval::Source::modelled) {
    // --cards can change any figure of a card; whatever matters shows in the ceiling.
    parts.push_back(
        fmt::format("{} {}", options.memory_cap, record.figures ? record.figures->rate.median : 0));
  } else {
    parts.push_back(fmt::format("{} {}", options.seed,
                                record.cores != 0 ? record.cores : device.compute_units));
    if (record.role == eval::Role::attacker) {
      parts.push_back(fmt::format("{} {} {} {}", options.batch, options.group, options.memory_cap,
                                  options.kernel));
      parts.push_back(join(options.skipped_kernels));
    }
  }
  return join(parts, std::string_view("\0", 1));
}

void Ledger::add(std::vector<Record> records) {
  for (Record& record : records) {
    if (!record.failed()) records_.emplace(identity_of(record), std::move(record));
  }
}

const Record* Ledger::find(const Record& wanted, bool retune) const {
  if (records_.empty()) return nullptr;
  const Record* found = nullptr;
  for (auto [at, end] = records_.equal_range(identity_of(wanted)); at != end; ++at) {
    const Record& record = at->second;
    const bool had_less_time = record.source == eval::Source::measured &&
                               record.options.max_seconds < wanted.options.max_seconds;
    const bool was_not_tuned =
        retune && record.figures && record.figures->tuning_source == "remembered";
    if (!had_less_time && !was_not_tuned) found = &record;
  }
  return found;
}

bool lacked_free_memory(const Record& record) {
  return record.status == eval::Status::infeasible && record.bytes_needed != 0 &&
         record.bytes_needed <= std::min(record.device.memory_bytes, record.options.memory_cap);
}

}  // namespace gpubench::sweep
