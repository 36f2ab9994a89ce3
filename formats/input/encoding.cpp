#include "formats/input/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

const char* iconv_name(Encoding encoding) {
  if (encoding == Encoding::narrow) return "WINDOWS-1252";
  return encoding == Encoding::utf16le ? "UTF-16LE" : "UTF-16BE";
}

// Leaves an unfinished last character in `bytes`.
std::string convert(std::string& bytes, const char* from, const char* to, std::size_t unit_bytes) {
  std::string text(3 * bytes.size(), '\0');
  iconv_t converter = iconv_open(to, from);
  if (std::bit_cast<std::intptr_t>(converter) == -1)
    throw UsageError(fmt::format("this system cannot convert {} to {}; use UTF-8", from, to));
  char* in = bytes.data();
  char* out = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  while (iconv(converter, &in, &left, &out, &room) == std::string::npos && errno == EILSEQ) {
    out = std::copy_n("\ufffd", 3, out);
    room -= 3;
    in += unit_bytes;
    left -= unit_bytes;
  }
  iconv_close(converter);
  bytes.erase(0, bytes.size() - left);
  text.resize(text.size() - room);
  return text;
}

}  // namespace

Encoding detect_encoding(std::string_view start) {
  if (start.starts_with("\xff\xfe")) return Encoding::utf16le;
  if (start.starts_with("\xfe\xff")) return Encoding::utf16be;
  // These files are mostly ASCII, which in UTF-16 has a zero in every other byte. Pairs of zeros
  // say nothing: a crash leaves them in any encoding.
  std::size_t little = 0;
  std::size_t big = 0;
  std::size_t narrow = 1;
  for (std::size_t at = 0; at + 1 < std::min(start.size(), telling_bytes); at += 2) {
    const bool first = start[at] != 0;
    const bool second = start[at + 1] != 0;
    if (first || second) ++(first == second ? narrow : first ? little : big);
  }
  if (std::max(little, big) <= narrow) return Encoding::narrow;
  return little > big ? Encoding::utf16le : Encoding::utf16be;
}

std::string take_utf8(std::string& bytes, Encoding encoding) {
  if (encoding == Encoding::narrow && is_utf8(bytes)) return std::exchange(bytes, {});
  return convert(bytes, iconv_name(encoding), "UTF-8", encoding == Encoding::narrow ? 1 : 2);
}

std::string encode(std::string_view text, Encoding encoding) {
  std::string bytes(text);
  return encoding == Encoding::narrow ? bytes : convert(bytes, "UTF-8", iconv_name(encoding), 1);
}

}  // namespace gpubench
