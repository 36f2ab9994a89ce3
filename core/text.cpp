#include "core/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>

#include "core/arithmetic.hpp"
#include "core/units.hpp"

namespace gpubench {

namespace {

struct Character {
  std::string_view bytes;
  utf8proc_int32_t code;  // -1 for a byte that is not UTF-8

  [[nodiscard]] std::size_t width() const {
    return static_cast<std::size_t>(utf8proc_charwidth(code));
  }
};

Character take_character(std::string_view& text) {
  utf8proc_int32_t code = -1;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &code);
  const Character first{text.substr(0, length < 1 ? 1 : static_cast<std::size_t>(length)), code};
  text.remove_prefix(first.bytes.size());
  return first;
}

bool is_harmless(utf8proc_int32_t code) {
  const auto within = [code](int first, int last) { return code >= first && code <= last; };
  const bool controls = code < 0x20 || within(0x7f, 0x9f);
  const bool redirects = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  // The private use area, and what XML forbids.
  return !controls && !redirects && !within(0xe000, 0xf8ff) && !within(0xfffe, 0xffff);
}

// Most text is, and a large report has millions of cells.
bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t to = std::min(text.find(separator, from), text.size());
    parts.emplace_back(text.substr(from, to - from));
    from = to + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::string squashed(std::string_view text) {
  std::string letters = lower_case(text);
  for (const auto& [sign, name] :
       {std::pair{"/", "per"}, {"%", "percent"}, {"µ", "u"}, {"μ", "u"}, {"ρ", "rho"}}) {
    letters = replaced(std::move(letters), sign, name);
  }
  std::erase_if(letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return letters;
}

bool is_utf8(std::string_view text) {
  // With no branch in it, this loop keeps up with the disk.
  char all_bits = 0;
  for (const char byte : text) all_bits |= byte;
  while ((all_bits & 0x80) != 0 && !text.empty()) {
    if (take_character(text).code < 0) return false;
  }
  return true;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const Character next = take_character(text);
    for (const char byte : next.bytes) {
      out += is_harmless(next.code) ? std::string(1, byte)
                                    : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return out;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += take_character(text).width();
  return width;
}

std::string shortened(std::string_view text, std::size_t most, std::string_view mark) {
  // No character is longer than four bytes.
  const std::string_view start = text.substr(0, 4 * (most + 1));
  std::string whole = printable(start);
  if (start.size() == text.size() && width_of(whole) <= most) return whole;
  std::string kept;
  std::size_t width = width_of(mark);
  for (std::string_view rest = whole; !rest.empty();) {
    const Character next = take_character(rest);
    width += next.width();
    if (width <= most) kept += next.bytes;
  }
  return kept.append(mark);
}

std::string short_id(std::string_view id) {
  std::uint32_t tag = 0;
  for (const char letter : id) tag = (tag * 257 + static_cast<unsigned char>(letter)) % 65521;
  return shortened(id, 22, fmt::format("~{:04x}", tag));
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  std::size_t at = text.find(old);
  if (at == std::string::npos) return text;
  std::string out;
  std::size_t from = 0;
  for (; at != std::string::npos; at = text.find(old, from)) {
    out.append(text, from, at - from).append(with);
    from = at + old.size();
  }
  return out.append(text, from);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_number(real(count)), noun, count == 1 ? "" : "s");
}

std::string listed(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most) {
    const std::size_t more = items.size() - most;
    items.resize(most);
    items.push_back(format_number(real(more)) + " more");
  }
  if (items.size() < 2) return join(items);
  const std::string last = items.back();
  items.pop_back();
  return join(items) + " and " + last;
}

}  // namespace gpubench
