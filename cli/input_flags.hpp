#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "core/bytes.hpp"

// Passwords, salts and other inputs of a hash, from flags.
namespace gpubench {

// Refuses more than a hash takes, naming `source`.
Bytes within_limit(const std::string& source, Bytes bytes);
// From `flag` as text or from its twin as hex; nothing if neither is given.
std::optional<Bytes> bytes_from(const Arguments& arguments, const std::string& flag);

}  // namespace gpubench
