#pragma once

#include <string>
#include <vector>

#include "formats/input/text.hpp"

namespace gpubench {

using Cells = std::vector<std::string>;

// Trimmed, and without the odd spaces that web pages and spreadsheets leave in text.
std::string with_plain_spaces(std::string text);

struct PeekedRow {
  Cells cells{};          // one in quotes may hold newlines
  std::size_t lines = 0;  // that it takes; 0 if a quote is not closed at the end of a cell
};

// The row that starts so many lines ahead, with quotes as in RFC 4180. It stays unread.
PeekedRow peek_cells(TextReader& reader, char separator, std::size_t ahead = 0);
// There must be a line left.
Cells read_cells(TextReader& reader, char separator);

}  // namespace gpubench
