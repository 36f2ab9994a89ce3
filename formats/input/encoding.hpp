#pragma once

#include <string>
#include <string_view>

namespace gpubench {

inline constexpr std::string_view utf8 = "UTF-8";

// As iconv names it. UTF-16 shows in a file's first four bytes, as its mark or as two ASCII
// characters. Keys and numbers are ASCII, so to take all else for UTF-8 can mar only a label.
std::string_view encoding_of(std::string_view start);

// Takes the whole characters out of `bytes`. A stray byte in UTF-8 becomes the character of
// that number and not U+FFFD, or a heading's µs would be read as seconds.
std::string take_converted(std::string& bytes, std::string_view from, std::string_view to = utf8);

}  // namespace gpubench
