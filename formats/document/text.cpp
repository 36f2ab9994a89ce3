#include <algorithm>

#include "core/text.hpp"
#include "formats/document/document.hpp"

namespace gpubench {

namespace {

constexpr std::size_t page_width = 118;

using TextRow = std::vector<std::string>;

std::string wrap(std::string_view text, std::size_t indent = 0, std::size_t width = page_width) {
  std::string wrapped;
  std::size_t column = indent;
  for (const std::string& word : split(text, ' ')) {
    if (column > indent) {
      const bool fits = column + 1 + width_of(word) <= width;
      wrapped += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    wrapped += word;
    column += width_of(word);
  }
  return wrapped;
}

// In a row with fewer cells than `alignment` has columns, the last runs on over the others.
std::string lay_out(const std::vector<TextRow>& rows, std::string_view alignment) {
  const auto aligned_cells = [&](const TextRow& row) {
    return row.size() < alignment.size() ? row.size() - 1 : row.size();
  };
  std::vector<std::size_t> widths(alignment.size());
  for (const TextRow& row : rows) {
    for (std::size_t i = 0; i < aligned_cells(row); ++i) {
      widths[i] = std::max(widths[i], width_of(row[i]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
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

// Gives each of `columns` an equal share of the page, by going on in further rows.
std::vector<TextRow> folded(const std::vector<TextRow>& rows, std::size_t columns) {
  std::vector<TextRow> lines;
  for (const TextRow& row : rows) {
    const std::size_t first = lines.size();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::vector<std::string> parts = split(wrap(row[i], 0, page_width / columns - 2), '\n');
      lines.resize(std::max(lines.size(), first + parts.size()), TextRow(columns));
      for (std::size_t line = 0; line < parts.size(); ++line) lines[first + line][i] = parts[line];
    }
  }
  return lines;
}

std::string underlined(const std::string& text, char rule) {
  const std::string line = printable(text);
  return line + '\n' + std::string(std::min(width_of(line), page_width), rule) + '\n';
}

struct TextWriter {
  std::string operator()(const Heading& heading) const {
    return heading.minor ? underlined(heading.text, '-')
                         : "== " + printable(heading.text) + " ==\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    const char* prefix = paragraph.voice == Voice::warning ? "Warning: " : "";
    return wrap(prefix + printable(paragraph.text)) + '\n';
  }

  std::string operator()(const List& list) const {
    std::string text;
    for (const std::string& item : list.items) text += "- " + wrap(printable(item), 2) + '\n';
    return text;
  }

  std::string operator()(const Code& code) const {
    std::string text;
    for (const std::string& line : code.lines)
      text += (code.indented ? "    " : "") + printable(line) + '\n';
    return text;
  }

  std::string operator()(const Table& table) const {
    std::string alignment = table.alignment;
    const std::size_t columns = table.header.empty() ? alignment.size() : table.header.size();
    alignment.resize(columns, 'l');
    const bool is_all_prose = alignment == std::string(columns, 'w');
    // To lay_out, a column past the last makes the last one wrap.
    if (alignment.ends_with('w') && !is_all_prose) alignment += 'l';
    std::ranges::replace(alignment, 'w', 'l');
    std::vector<TextRow> rows(table.header.empty() ? 0 : 1);
    for (const std::string& title : table.header) rows.back().push_back(printable(title));
    for (const std::vector<Cell>& cells : table.rows) {
      if (cells.empty()) continue;
      rows.emplace_back();
      for (const Cell& cell : cells) rows.back().push_back(printable(cell.text));
      if (cells.size() > columns) rows.back().resize(columns);
    }
    return lay_out(is_all_prose ? folded(rows, columns) : rows, alignment);
  }

  std::string operator()(const Figure& /*figure*/) const { return ""; }
};

}  // namespace

std::string to_text(const Blocks& blocks) {
  std::string text;
  for (const Block& block : blocks) {
    const std::string part = std::visit(TextWriter{}, block);
    text += (text.empty() || part.empty() ? "" : "\n") + part;
  }
  return text;
}

std::string to_text(const Document& document) {
  const std::string subtitle =
      document.subtitle.empty() ? "" : wrap(printable(document.subtitle)) + '\n';
  return underlined(document.title, '=') + subtitle + '\n' + to_text(document.blocks);
}

}  // namespace gpubench
