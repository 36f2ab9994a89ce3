#pragma once

#include "measure/records/record.hpp"
#include "measure/tuned.hpp"

namespace gpubench {

// What was seen during a measurement, besides its figures.
struct Conditions {
  bool warmed_up = true;
  double sampling_seconds = 0;    // wall time, from the first batch to the last
  double others_cpu_seconds = 0;  // used by other processes meanwhile
  std::uint64_t host_cores = 1;
  std::vector<std::string> untried{};
  Trial fastest{};
  Trial chosen{};
};

std::optional<Warning> busy_host_warning(const Conditions& conditions);
// Every reason to doubt a record's figures.
std::vector<Warning> warnings_for(const Record& record, const Conditions& conditions);

}  // namespace gpubench
