#pragma once

#include <cstdint>
#include <vector>

namespace gpubench::bcrypt {

// The fraction of π, 32 bits at a time: Blowfish's first subkeys, then its first S-boxes.
const std::vector<std::uint32_t>& pi_words();

}  // namespace gpubench::bcrypt
