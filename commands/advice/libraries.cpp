#include "commands/advice/libraries.hpp"

#include <algorithm>
#include <map>

#include "measure/duration_guard.hpp"

namespace gpubench::advice {

std::vector<Family> families_in(const LibraryUse& use, std::vector<Family> families) {
  std::erase_if(families, [&](const Family& family) { return !use.takes(*family.typical()); });
  return families;
}

const LibraryUse* fastest_library(const std::vector<Family>& families, const ParamsPtr& today,
                                  const TestHost& test_host) {
  const Scheme& scheme = families.front().scheme();
  // Quick, whatever costs are pinned. It has enough passes that the allocator does not decide.
  const ParamsPtr sample = families.front().typical()->at_costs(scheme.time.least + 3, 8 * MiB);
  std::map<std::pair<bool, double>, const LibraryUse*> ranked;
  for (const LibraryUse& use : scheme.libraries) {
    if (families_in(use, families).empty()) continue;
    test_host.environment.progress("trying " + use.library->title);
    try {
      const DevicePtr device = test_host.open_library(use.library->device());
      Checker checker(test_host.checker_for(device->info(), scheme), test_host.environment.clock);
      const LoginPlan plan{.least = scheme.libraries.size() > 1 ? 4U : 1U,
                           .patience_seconds = default_patience(*sample)};
      const Logins logins =
          serve_logins(*device, sample, checker.answers(sample, test_host.seed, 0, 1), plan,
                       test_host.environment, test_host.sleep);
      const bool lacks_today = today && &today->scheme() == &scheme && !use.takes(*today);
      ranked[{lacks_today, std::ranges::min(logins.hash_seconds)}] = &use;
    } catch (const std::runtime_error&) {
      continue;  // its own record will say why
    }
  }
  return ranked.empty() ? nullptr : ranked.begin()->second;
}

std::vector<Family> family_for(const LibraryUse& use, const Params& choice,
                               const SearchSpace& space) {
  SearchSpace same{space.scheme};
  for (const Field& field : choice.family_fields()) same.pinned[field.key] = field.text();
  same.pinned.erase(space.scheme->time.key);
  same.pinned.insert(space.pinned.begin(), space.pinned.end());
  if (!use.takes(choice) && !space.pinned.contains("threads")) same.pinned.erase("threads");
  return families_in(use, families_of(same, 1));
}

}  // namespace gpubench::advice
