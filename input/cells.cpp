#include "input/cells.hpp"

#include <utility>

#include "core/text.hpp"

namespace gpubench {

std::string with_plain_spaces(std::string text) {
  for (const char* space : {"\u00a0", "\u202f", "\u2009"}) replace_all(text, space, " ");
  replace_all(text, "\u200b", "");
  return std::string(trimmed(text));
}

bool CellSplitter::add_line(std::string_view line) {
  if (quoted_) cell_ += ' ';
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '"' && quoted_ && line.substr(at).starts_with("\"\"")) {
      cell_ += line[at++];
    } else if (c == '"' && (quoted_ || !begun_)) {
      quoted_ = !quoted_;
      begun_ = true;
    } else if (c == separator_ && !quoted_) {
      end_cell();
    } else {
      cell_ += c;
      begun_ = begun_ || (c != ' ' && c != '\t');
    }
  }
  return !quoted_;
}

void CellSplitter::end_cell() {
  constexpr std::size_t most_columns = 16384;  // as many as a spreadsheet has
  if (cells_.size() == most_columns) throw UsageError("more than the limit of 16,384 columns");
  cells_.push_back(with_plain_spaces(cell_));
  cell_.clear();
  begun_ = false;
}

std::vector<std::string> CellSplitter::take_cells() {
  end_cell();
  return std::exchange(cells_, {});
}

std::vector<std::string> read_cells(TextReader& reader, char separator) {
  const std::uint64_t first_line = reader.peek()->number;
  CellSplitter splitter(separator);
  for (std::uint64_t bytes = 0; bytes <= max_line_bytes;) {
    const std::optional<Line> line = reader.next();
    if (!line) break;
    bytes += line->text.size();
    if (reader.at(first_line, [&] { return splitter.add_line(line->text); })) {
      return reader.at(first_line, [&] { return splitter.take_cells(); });
    }
  }
  reader.fail(first_line, "a quote opens here and is never closed");
}

}  // namespace gpubench
