#include "formats/input/cells.hpp"

#include <csv.h>

#include <memory>
#include <utility>

#include "core/text.hpp"

namespace gpubench {
namespace {

struct Collected {
  Cells cells{};
  bool lost_quote = false;  // the cell only begins with a quotation, as in: "Best" list
  bool ended = false;
};

void on_cell(void* text, std::size_t size, void* collected) {
  auto& [cells, lost_quote, ended] = *static_cast<Collected*>(collected);
  std::string cell = std::exchange(lost_quote, false) ? "\"" : "";
  if (size != 0) cell.append(static_cast<const char*>(text), size);
  if (cells.size() <= most_columns) cells.push_back(std::move(cell));
}

void on_row_end(int /*ending*/, void* collected) {
  static_cast<Collected*>(collected)->ended = true;
}

}  // namespace

std::string with_plain_spaces(std::string text) {
  for (const char* space : {"\u00a0", "\u202f", "\u2009"})
    text = replaced(std::move(text), space, " ");
  return std::string(trimmed(replaced(std::move(text), "\u200b", "")));
}

PeekedRow peek_cells(TextReader& reader, char separator, std::size_t ahead) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, &csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser, 64 * KiB);
  Collected row;
  const auto parse = [&](std::string_view text, unsigned char options) {
    csv_set_opts(&parser, options);
    return csv_parse(&parser, text.data(), text.size(), on_cell, on_row_end, &row);
  };
  std::size_t lines = 0;
  for (std::uint64_t bytes = 0; !row.ended; ++lines) {
    const Line* line = reader.peek(ahead + lines);
    if (line == nullptr || bytes > max_line_bytes) return {};
    bytes += sizeof(Line) + line->text.size();
    const std::size_t open_cell = row.cells.size();
    const std::string text = line->text + '\n';
    // People type quotes that RFC 4180 forbids, as in: a 24" screen. Within a line they are text.
    for (std::string_view rest = text; !(rest = rest.substr(parse(rest, CSV_STRICT))).empty();) {
      if (lines != 0 && row.cells.size() == open_cell) return {};
      if (rest.front() != '"') row.lost_quote |= std::exchange(parser.quoted, 0) != 0;
      parse(rest.substr(0, 1), 0);
      rest.remove_prefix(1);
    }
  }
  if (row.cells.size() > most_columns)
    reader.fail(reader.peek(ahead)->number, "more than the limit of 16,384 columns");
  return {std::move(row.cells), lines};
}

Cells read_cells(TextReader& reader, char separator) {
  PeekedRow row = peek_cells(reader, separator);
  if (row.lines == 0)
    reader.fail(reader.peek()->number, "a quote opens here, and none closes it at a cell's end");
  for (; row.lines != 0; --row.lines) reader.next();
  return std::move(row.cells);
}

}  // namespace gpubench
