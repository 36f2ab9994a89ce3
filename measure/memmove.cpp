#include "measure/memmove.hpp"

#include <cstring>

#include "core/clock.hpp"
#include "core/host.hpp"
#include "cpu/pages.hpp"
#include "cpu/team.hpp"

namespace gpubench {

void add_memmove(Record& record) {
  if (!record.figures) return;
  const std::uint64_t bytes = record.params->memory_bytes();
  if (3 * bytes > host::free_memory().bytes) {
    record.notes.emplace_back("there was no memory to time memmove");
    return;
  }
  const cpu::Pages from(bytes);
  const cpu::Pages to(bytes);
  std::memset(from.data(), 1, bytes);
  std::memset(to.data(), 2, bytes);
  cpu::Team team(record.cores);
  const std::uint64_t share = bytes / team.size();
  std::vector<double> seconds(7);
  for (double& sample : seconds) {
    sample = seconds_for([&] {
      team.for_each(team.size(), [&](std::uint64_t member) {
        std::memmove(to.data() + member * share, from.data() + member * share, share);
      });
    });
  }
  record.figures->probes = Probes{.copy_bytes_per_second = 2 * real(share * team.size()) /
                                                           summarise(seconds, "").median};
}

}  // namespace gpubench
