#include "records/provenance.hpp"

#include <array>

#include "core/host.hpp"
#include "core/version.hpp"

namespace gpubench {

std::string utc_date(std::time_t instant) {
  std::tm parts{};
  gmtime_r(&instant, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

Provenance here_and_now() {
  // Asking the system takes far longer than modelling a point.
  static const Host here{.name = host::name(),
                         .os = host::operating_system(),
                         .cpu = host::cpu_name(),
                         .cores = host::cores(),
                         .memory_bytes = host::total_memory(),
                         .huge_pages = host::huge_pages()};
  return {.version = std::string(version()),
          .commit = std::string(commit()),
          .date = utc_date(std::time(nullptr)),
          .host = here};
}

}  // namespace gpubench
