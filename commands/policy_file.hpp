#pragma once

#include "commands/advice/policy.hpp"
#include "formats/input/json_stream.hpp"

namespace gpubench::commands {

// A preset, "none", or a file as docs/check.md describes it. The empty name is "owasp".
advice::Policy find_policy(const std::string& text, const Rents& rents);

// From a map of parameters, in which "memory" is a size.
Settings settings_in(const Json& entry, const char* key);
advice::Limits limits_in(const Json& entry, const char* key);

}  // namespace gpubench::commands
