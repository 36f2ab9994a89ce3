#include "commands/report/sheet.hpp"

#include <algorithm>

#include "schemes/list.hpp"

namespace gpubench::report {

void put_params(Sheet& sheet, const Params& params) {
  const Scheme& scheme = params.scheme();
  sheet.text("scheme", scheme.name);
  sheet.text("parameters", params.describe().substr(scheme.name.size() + 1));
  if (params.costly_bytes()) sheet.count("memory_bytes", params.memory_bytes());
  for (const auto& [key, value] : params.settings()) {
    if (!scheme.setting(key)->hash_only) sheet.text(key, value);
  }
}

std::vector<std::string> parameter_columns(const std::set<const Scheme*>& used) {
  std::vector<std::string> keys;
  for (const Scheme& scheme : schemes()) {
    if (!used.contains(&scheme)) continue;
    for (const Setting& setting : scheme.settings) {
      if (!setting.hash_only && std::ranges::count(keys, setting.key) == 0)
        keys.push_back(setting.key);
    }
  }
  return keys;
}

}  // namespace gpubench::report
