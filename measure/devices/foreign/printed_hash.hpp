#pragma once

#include <string>
#include <string_view>

#include "core/bytes.hpp"

namespace gpubench::foreign {

// The hash of `length` bytes in a program's output, in any form that docs/other-code.md lists.
// Throws a Mismatch if it holds only a hash of another length, and a DeviceError if it holds none.
Bytes printed_hash(std::string_view output, std::uint64_t length);

// The start of what a program printed, in quotes and on one line, or "nothing".
std::string excerpt(std::string_view output);

}  // namespace gpubench::foreign
