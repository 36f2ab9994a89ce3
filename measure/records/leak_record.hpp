#pragma once

#include "measure/records/record.hpp"

namespace gpubench {

// One card's ceilings, without the leak and with it.
struct LeakCeiling {
  std::string device{};
  std::string name{};
  double honest_hashes_per_second = 0;
  double hashes_per_second = 0;
};

// With how much of a hash an attacker can reject a guess, after a side channel has told something.
struct LeakRecord {
  static constexpr const char* addresses = "addresses";  // the first that depends on the password
  static constexpr const char* memory = "memory";        // as it stood at the end

  ParamsPtr params{};
  std::string leak{};
  Status status = Status::ok;
  std::string reason{};
  double work_share = 0;  // both are means over the inputs
  double memory_share = 0;
  std::vector<LeakCeiling> ceilings{};
  std::uint64_t inputs = 1;
  std::uint64_t seed = 1;
  Provenance provenance{};
};

// One line, with no newline.
std::string to_json(const LeakRecord& record);

}  // namespace gpubench
