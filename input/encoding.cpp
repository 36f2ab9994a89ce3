#include "input/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <memory>

#include "core/error.hpp"

namespace gpubench {
namespace {

const char* iconv_name(Encoding encoding) {
  if (encoding == Encoding::narrow) return "UTF-8";
  return encoding == Encoding::utf16le ? "UTF-16LE" : "UTF-16BE";
}

// Moves `bytes` to `out`, up to a character that is invalid or unfinished. Returns true if invalid.
bool convert(const char* from, const char* to, std::string_view& bytes, std::string& out) {
  iconv_t opened = iconv_open(to, from);
  if (std::bit_cast<std::intptr_t>(opened) == -1) {
    throw UsageError(
        fmt::format("this system cannot convert {} to {}; save the file as UTF-8", from, to));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, &iconv_close);
  std::array<char, 4096> buffer{};
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t left = bytes.size();
  int stop = E2BIG;
  while (stop == E2BIG) {
    char* end = buffer.data();
    std::size_t room = buffer.size();
    stop = iconv(opened, &in, &left, &end, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    out.append(buffer.data(), end);
  }
  bytes.remove_prefix(bytes.size() - left);
  return stop == EILSEQ;
}

// Each invalid unit becomes U+FFFD.
void to_utf8(const char* from, std::size_t unit_bytes, std::string_view& bytes, std::string& text) {
  while (convert(from, "UTF-8", bytes, text)) {
    text += "\xef\xbf\xbd";
    bytes.remove_prefix(unit_bytes);
  }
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

void decode(std::string& bytes, Encoding encoding, std::string& text) {
  if (encoding == Encoding::narrow) {
    text += bytes;
    bytes.clear();
    return;
  }
  std::string_view rest = bytes;
  to_utf8(iconv_name(encoding), 2, rest, text);
  bytes.erase(0, bytes.size() - rest.size());
}

std::string encode(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::narrow) return std::string(text);
  std::string bytes;
  convert("UTF-8", iconv_name(encoding), text, bytes);
  return bytes;
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return true;
  std::string unused;
  convert("UTF-8", "UTF-32", text, unused);
  return text.empty();
}

std::string from_windows_1252(std::string_view bytes) {
  std::string text;
  to_utf8("WINDOWS-1252", 1, bytes, text);
  return text;
}

}  // namespace gpubench
