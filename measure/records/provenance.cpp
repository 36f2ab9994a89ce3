#include "measure/records/provenance.hpp"

#include <array>

#include "core/host.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace gpubench {

std::string utc_date(std::time_t instant) {
  std::tm parts{};
  gmtime_r(&instant, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::string Host::processor() const {
  std::vector<std::string> parts{cpu, cpu_family.empty() ? "" : "family " + cpu_family,
                                 cpu_model.empty() ? "" : "model " + cpu_model, cpu_caches};
  std::erase(parts, "");
  return join(parts);
}

Provenance here_and_now() {
  // Asking the system takes far longer than modelling a point.
  static const Host here{.name = host::name(),
                         .os = host::operating_system(),
                         .cpu = host::cpu_name(),
                         .cores = host::cores(),
                         .memory_bytes = host::total_memory(),
                         .huge_pages = host::huge_pages(),
                         .cpu_family = host::cpu_family(),
                         .cpu_model = host::cpu_model(),
                         .cpu_caches = host::cpu_caches(),
                         .compiler = std::string(compiler())};
  return {.version = std::string(version()),
          .commit = std::string(commit()),
          .date = utc_date(std::time(nullptr)),
          .host = here};
}

}  // namespace gpubench
