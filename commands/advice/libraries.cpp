#include "commands/advice/libraries.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench::advice {

namespace {

// Nothing if the device does not open or gives no right hash; its own record would say why.
std::optional<double> quickest_login(const std::string& id, const Family& family,
                                     std::uint64_t logins, const TestHost& test_host) try {
  const Scheme& scheme = family.scheme();
  // Quick, whatever costs are pinned. It has enough passes that the allocator does not decide.
  const ParamsPtr sample = family.typical()->at_costs(scheme.time.least + 3, 8 * MiB);
  test_host.environment.progress("trying " + short_id(id));
  const DevicePtr device = test_host.open_library(id);
  Checker checker(test_host.checker_for(device->info(), scheme), test_host.environment.clock);
  const LoginPlan plan{.least = logins, .patience_seconds = default_patience(*sample)};
  return std::ranges::min(serve_logins(*device, sample,
                                       checker.answers(sample, test_host.seed, 0, 1), plan,
                                       test_host.environment, test_host.sleep)
                              .hash_seconds);
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

std::vector<Family> families_in(const LibraryUse& use, std::vector<Family> families) {
  std::erase_if(families, [&](const Family& family) { return !use.takes(*family.typical()); });
  return families;
}

const LibraryUse* fastest_library(const std::vector<Family>& families, const ParamsPtr& today,
                                  const TestHost& test_host) {
  const Scheme& scheme = families.front().scheme();
  std::map<std::pair<bool, double>, const LibraryUse*> ranked;
  for (const LibraryUse& use : scheme.libraries) {
    if (families_in(use, families).empty()) continue;
    const auto seconds = quickest_login(use.library->device(), families.front(),
                                        scheme.libraries.size() > 1 ? 4 : 1, test_host);
    const bool lacks_today = today && &today->scheme() == &scheme && !use.takes(*today);
    if (seconds) ranked[{lacks_today, *seconds}] = &use;
  }
  return ranked.empty() ? nullptr : ranked.begin()->second;
}

DevicePtr first_working(const std::vector<std::string>& devices, const Family& family,
                        const TestHost& test_host) {
  return test_host.open_library(*std::find_if(
      devices.begin(), devices.end() - 1,
      [&](const std::string& id) { return quickest_login(id, family, 1, test_host).has_value(); }));
}

std::vector<Family> family_for(const LibraryUse& use, const Params& choice,
                               const SearchSpace& space) {
  SearchSpace same{.scheme = space.scheme, .least = space.least, .most = space.most};
  for (const Field& field : choice.family_fields()) same.pinned[field.key] = field.text();
  same.pinned.erase(space.scheme->time.key);
  same.pinned.insert(space.pinned.begin(), space.pinned.end());
  if (!use.takes(choice) && !space.pinned.contains("threads")) same.pinned.erase("threads");
  return families_in(use, families_of(same, 1));
}

}  // namespace gpubench::advice
