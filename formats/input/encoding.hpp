#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// iconv does the converting. Which encoding it is follows from two rules and not from a detector,
// because ICU's and uchardet's go by the statistics of prose, and misread short tables.
namespace gpubench {

// In a `narrow` file, each line is UTF-8 or else Windows-1252.
enum class Encoding : std::uint8_t { narrow, utf16le, utf16be };

inline constexpr std::size_t telling_bytes = 1024;
// From that many of a file's first bytes.
Encoding detect_encoding(std::string_view start);

// Takes the whole characters out of `bytes`. Each invalid one becomes U+FFFD.
std::string take_utf8(std::string& bytes, Encoding encoding);
std::string encode(std::string_view text, Encoding encoding);

}  // namespace gpubench
