#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/scheme.hpp"

namespace gpubench {

// What hashcat's benchmark hashes in a mode, which its text does not say.
struct HashcatMode {
  ParamsPtr params{};   // null for another scheme's mode, or where there is a doubt
  std::string doubt{};  // why the parameters cannot be told
};

// `version` is as in "v6.2.6-813-g686bc227c", and `cost` as in "Iterations: 12". Either may be
// empty.
HashcatMode hashcat_mode(std::uint64_t mode, const std::string& version, std::string_view cost);

}  // namespace gpubench
