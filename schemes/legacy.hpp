// The stored strings of schemes that have no kernels here. Most are priced by published rates.
#pragma once

#include "schemes/stored.hpp"

namespace gpubench {

inline constexpr const char* plain_text = "plain text";
inline constexpr const char* no_password = "no password";

// Each gives nothing for text of another form.
std::optional<Stored> read_legacy(std::string_view string);
// Hex alone, or after MySQL's * or PostgreSQL's md5.
std::optional<Stored> read_digest(std::string_view word);
// Windows's accounts, as NAME:ID:LM:NT:::
std::optional<Stored> read_pwdump(std::string_view line);

// Whether its strings give a count of rounds, so that a policy may allow it.
bool has_rounds(std::string_view legacy_scheme);

}  // namespace gpubench
