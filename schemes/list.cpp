
#include "schemes/list.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench {

// The build makes this from the list in CMakeLists.txt, out of each folder's FOLDER_schemes().
std::vector<std::vector<Scheme>> schemes_by_folder();

const std::vector<Scheme>& schemes() {
  static const std::vector<Scheme> all = [] {
    std::vector<Scheme> joined;
    for (const auto& folder : schemes_by_folder())
      joined.insert(joined.end(), folder.begin(), folder.end());
    return joined;
  }();
  return all;
}

const Scheme& find_scheme(std::string_view name) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.name == lower_case(trimmed(name))) return scheme;
    names.push_back(scheme.name);
  }
  throw UsageError(keyed("scheme"), name, "must be one of " + join(names));
}

}  // namespace gpubench
