// The strings that password databases keep. Only their parameters are read.
#pragma once

#include "core/scheme.hpp"

namespace gpubench {

struct Stored {
  enum class Kind : std::uint8_t {
    modelled,
    not_modelled,  // with any rounds under "tcost"
    cost_unknown,  // not modelled either, and perhaps stronger than any minimum
    no_hash
  };

  Kind kind = Kind::modelled;
  std::string scheme{};
  Settings settings{};  // not yet validated
  StoredRemarks remarks{};

  auto operator<=>(const Stored&) const = default;
};

// Whether it is blank, or how an export writes a null.
bool is_null(std::string_view value);

// From a string, or from NAME:STRING:... as shadow and htpasswd files have it. Nothing if it is of
// no known form. Throws a UsageError, which repeats no part of it, if it is of one and broken, or
// if the line holds another.
std::optional<Stored> read_stored(std::string_view line);
// The same for a string that must stand alone.
std::optional<Stored> read_stored_value(std::string_view value);
// Whether it is of a known form, whole or broken.
bool resembles_stored(std::string_view line);
// What to tell of a line for which `read_stored` gives nothing.
std::string unknown_form();

}  // namespace gpubench
