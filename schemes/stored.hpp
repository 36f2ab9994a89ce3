// The strings that password databases keep. Only their parameters are read.
#pragma once

#include "core/scheme.hpp"

namespace gpubench {

struct Stored {
  enum class Kind : std::uint8_t { modelled, not_modelled, locked };

  Kind kind = Kind::modelled;
  std::string scheme{};
  Settings settings{};  // not yet validated

  auto operator<=>(const Stored&) const = default;
};

// From a string, or from NAME:STRING:... as shadow and htpasswd files have it. Nothing if it is of
// no known form. Throws a UsageError, which repeats no part of it, if it is of one and broken.
std::optional<Stored> read_stored(std::string_view line);
// Whether it is of a known form, whole or broken.
bool resembles_stored(std::string_view line);
// What to tell of a line for which `read_stored` gives nothing.
std::string unknown_form();

}  // namespace gpubench
