// A hash whose parameters are spelt out as members of an object, as in the JSON of Keycloak,
// Bitwarden and LUKS2. Keys are in lower case.
#pragma once

#include "schemes/stored.hpp"

namespace gpubench {

// Whether the functions below have any use for that member.
bool may_describe(std::string_view key);
// Whether it is a second factor, or the digest of a volume's key.
bool guards_no_password(const Settings& members);
bool describes_hash(const Settings& members);
// Of members that do. Throws a UsageError, which repeats none of them, if a cost is missing.
Stored read_described(const Settings& members);

}  // namespace gpubench
