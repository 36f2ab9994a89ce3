#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace gpubench {

struct Host {
  std::string name{};
  std::string os{};
  std::string cpu{};
  std::uint64_t cores = 0;
  std::uint64_t memory_bytes = 0;
  std::string huge_pages{};
  // A virtual machine may give many generations of a processor one name.
  std::string cpu_family{};
  std::string cpu_model{};
  std::string cpu_caches{};
  std::string compiler{};  // of the program

  // The name, and all else that is known of it.
  [[nodiscard]] std::string processor() const;
};

// Which program made a record, where and when.
struct Provenance {
  std::string version{};
  std::string commit{};
  std::string date{};  // UTC, as 2026-01-31T12:00:00Z
  Host host{};
};

std::string utc_date(std::time_t instant);
Provenance here_and_now();

}  // namespace gpubench
