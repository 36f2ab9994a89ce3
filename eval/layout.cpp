#include "eval/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::eval {
namespace {

// Characters, not bytes: UTF-8 continuation bytes take no room.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; }));
}

}  // namespace

std::string short_id(std::string_view id) {
  constexpr std::size_t longest = 22;
  if (id.size() <= longest) return printable(id);
  std::uint32_t tag = 0;
  for (const char letter : id) tag = (tag * 257 + static_cast<unsigned char>(letter)) % 65521;
  std::size_t kept = longest - 5;
  while ((static_cast<unsigned char>(id[kept]) & 0xc0U) == 0x80) --kept;  // not inside a character
  return fmt::format("{}~{:04x}", printable(id.substr(0, kept)), tag);
}

std::string wrap(std::string_view text, std::size_t indent) {
  std::string wrapped;
  std::size_t column = indent;
  for (const std::string& word : split(text, ' ')) {
    if (column > indent) {
      const bool fits = column + 1 + width_of(word) <= page_width;
      wrapped += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    wrapped += word;
    column += width_of(word);
  }
  return wrapped;
}

std::string lay_out(const std::vector<Row>& rows, std::string_view alignment) {
  const auto aligned_cells = [&](const Row& row) {
    return row.size() < alignment.size() ? row.size() - 1 : row.size();
  };
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < aligned_cells(row); ++i) {
      widths[i] = std::max(widths[i], width_of(row[i]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < aligned_cells(row); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += alignment[i] == 'l' ? row[i] + padding : padding + row[i];
      line += "  ";
    }
    if (aligned_cells(row) < row.size()) line += wrap(row.back(), width_of(line));
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace gpubench::eval
