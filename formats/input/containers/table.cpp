#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "formats/input/cells.hpp"
#include "formats/input/containers/containers.hpp"

namespace gpubench {
namespace {

// What a database's shell draws around its rows, and a comment that is none.
bool is_frame(std::string_view line, char separator) {
  line = trimmed(line);
  return line.find_first_not_of("+-=|: ") == std::string_view::npos ||
         (line.find(separator) == std::string_view::npos &&
          (line.starts_with('#') || line.ends_with(" rows)") || line.ends_with(" row)") ||
           line.find(" in set") != std::string_view::npos));
}

// Two stray quotes in one column make one cell of the rows between them.
bool holds_rows(const std::string& cell, char separator, std::size_t columns) {
  const auto lines = std::ranges::count(cell, '\n');
  return lines != 0 && std::cmp_equal(std::ranges::count(cell, separator),
                                      static_cast<std::size_t>(lines) * (columns - 1));
}

}  // namespace

void read_table_fields(TextReader& reader, const TableLayout& layout,
                       const FieldHandlers& handlers) {
  Cells names;
  Cells header;
  while (const Line* next = reader.peek()) {
    const std::uint64_t line = next->number;
    if (line < layout.first_line || is_frame(next->text, layout.separator)) {
      handlers.on_value({"", next->text, line});
      reader.next();
      continue;
    }
    Cells cells = read_cells(reader, layout.separator);
    if (names.empty()) {
      if (layout.has_header) header = cells;
      for (const std::string& cell : cells) {
        const std::string name = layout.has_header ? with_plain_spaces(cell) : "";
        handlers.on_value({"", name, line});
        const bool is_own = !name.empty() && std::ranges::count(cells, cell) == 1;
        names.push_back(is_own ? name : fmt::format("{}{}", name, names.size() + 1));
      }
    }
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    if (cells == header || std::ranges::none_of(cells, is_filled)) continue;
    while (cells.size() > names.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() > names.size() || (cells.size() == 1 && names.size() > 1)) {
      reader.fail(line,
                  fmt::format("this row has {}, and the table {}; a cell that holds the "
                              "separator needs quotes, and a remark a # before it",
                              counted(cells.size(), "cell"), counted(names.size(), "column")));
    }
    cells.resize(names.size());
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (holds_rows(cells[at], layout.separator, names.size()))
        reader.fail(line, "a quote opens here and takes in what look like further rows");
      handlers.on_value({names[at], cells[at], line});
    }
  }
}

}  // namespace gpubench
