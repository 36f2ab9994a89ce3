// Finds what may be a hash in text where none is expected, so that none is passed over.
#pragma once

#include <string_view>

namespace gpubench {

// One that tells its scheme, as $1$... and {SHA}... do.
bool holds_labelled_hash(std::string_view text);
// The same, but not a price such as $5/$10, of which a database is full; and MySQL's *HEX.
bool holds_long_labelled_hash(std::string_view text);
// Hex digits, as many as a digest has.
bool holds_hex_hash(std::string_view text);
// Either of those, base64 with padding, or 13 letters as random as those of DES crypt.
bool holds_hash(std::string_view text);

}  // namespace gpubench
