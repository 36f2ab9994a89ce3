// The header of a KeePass database, which is not encrypted.
#pragma once

#include "schemes/stored.hpp"

namespace gpubench {

// Nothing if the bytes start no such file. Throws a UsageError if its header is damaged.
std::optional<Stored> read_kdbx(std::string_view bytes);

}  // namespace gpubench
