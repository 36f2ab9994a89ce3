#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gpubench {

// How a file stores its text. In a `narrow` one, each line is UTF-8 or else Windows-1252.
enum class Encoding : std::uint8_t { narrow, utf16le, utf16be };

inline constexpr std::size_t telling_bytes = 1024;
// From that many of a file's first bytes, with or without a byte order mark.
Encoding detect_encoding(std::string_view start);

// Moves the whole characters of `bytes` to `text`, as UTF-8. Narrow bytes pass unchanged.
void decode(std::string& bytes, Encoding encoding, std::string& text);
std::string encode(std::string_view text, Encoding encoding);

bool is_utf8(std::string_view text);
std::string from_windows_1252(std::string_view bytes);

}  // namespace gpubench
