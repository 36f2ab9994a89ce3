#include "report/sheet.hpp"

#include <algorithm>

#include "schemes/list.hpp"

namespace gpubench::report {

void put_params(Sheet& sheet, const Params& params) {
  const Scheme& scheme = params.scheme();
  sheet.text("scheme", scheme.name);
  sheet.text("parameters", params.describe().substr(scheme.name.size() + 1));
  if (params.costly_bytes()) sheet.count("memory_bytes", params.memory_bytes());
  // A record leaves out some parameters while they have their defaults.
  for (const Setting& setting : scheme.settings) {
    if (!setting.hash_only) sheet.text(setting.key, setting.fallback);
  }
  for (const Field& field : params.fields()) {
    if (!scheme.setting(field.key)->hash_only) sheet.text(field.key, field.text());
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
