#include "formats/input/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdint>

#include "core/error.hpp"

namespace gpubench {

std::string_view encoding_of(std::string_view start) {
  const auto is_wide = [&](std::size_t at) {
    return start.size() > 3 && start[at] != 0 && start[at + 2] != 0 && start[1 - at] == 0 &&
           start[3 - at] == 0;
  };
  if (start.starts_with("\xff\xfe") || is_wide(0)) return "UTF-16LE";
  return start.starts_with("\xfe\xff") || is_wide(1) ? "UTF-16BE" : utf8;
}

std::string take_converted(std::string& bytes, std::string_view from, std::string_view to) {
  iconv_t converter = iconv_open(std::string(to).c_str(), std::string(from).c_str());
  if (std::bit_cast<std::intptr_t>(converter) == -1)
    throw UsageError("this system cannot convert UTF-16; use UTF-8");
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  const std::size_t unit = from == utf8 ? 1 : 2;
  while (iconv(converter, &in, &left, &out, &room) == std::string::npos && errno == EILSEQ) {
    const auto byte = static_cast<unsigned char>(*in);
    const std::string stray{static_cast<char>(0xc0U | byte >> 6U), static_cast<char>(byte & 0xbfU)};
    out = std::ranges::copy(unit == 1 ? stray : "\ufffd", out).out;
    room = static_cast<std::size_t>(text.data() + text.size() - out);
    in += unit;
    left -= unit;
  }
  iconv_close(converter);
  bytes.erase(0, bytes.size() - left);
  text.resize(text.size() - room);
  return text;
}

}  // namespace gpubench
