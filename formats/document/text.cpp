#include <algorithm>

#include "core/text.hpp"
#include "formats/document/bands.hpp"
#include "formats/document/document.hpp"

namespace gpubench {

namespace {

constexpr std::size_t page_width = 118;

using TextRow = std::vector<std::string>;

std::string wrap(std::string_view text, std::size_t width, std::size_t indent = 0) {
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

// In a row with fewer cells than the table has columns, the last runs on over the others.
std::size_t aligned_cells(const TextRow& row, std::size_t columns) {
  return row.size() < columns ? row.size() - 1 : row.size();
}

std::vector<std::size_t> widths_of(const std::vector<TextRow>& rows, std::size_t columns) {
  std::vector<std::size_t> widths(columns);
  for (const TextRow& row : rows) {
    for (std::size_t i = 0; i < aligned_cells(row, columns); ++i) {
      widths[i] = std::max(widths[i], width_of(row[i]));
    }
  }
  return widths;
}

std::string lay_out(const std::vector<TextRow>& rows, std::string_view alignment,
                    std::size_t width) {
  const std::vector<std::size_t> widths = widths_of(rows, alignment.size());
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < aligned_cells(row, widths.size()); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += alignment[i] == 'l' ? row[i] + padding : padding + row[i];
      line += "  ";
    }
    if (row.size() < widths.size()) line += wrap(row.back(), width, width_of(line));
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

// As many tables as it takes to keep within the width. Each starts with the key columns.
std::string in_bands(const std::vector<TextRow>& rows, const std::string& alignment,
                     std::size_t keys, std::size_t width) {
  constexpr std::size_t least_prose = 24;
  std::vector<std::size_t> widths = widths_of(rows, alignment.size());
  const std::size_t columns = rows.front().size();
  if (columns < widths.size()) widths[columns - 1] = least_prose;
  widths.resize(columns);
  for (std::size_t& own : widths) own += 2;
  if (keys >= columns) return lay_out(rows, alignment, width);
  std::string text;
  for (const auto& [from, to] : bands_of(widths, keys, width + 2)) {
    std::vector<TextRow> band;
    for (const TextRow& row : rows) {
      if (from > keys && row.size() <= from) continue;
      TextRow& part = band.emplace_back(row.data(), row.data() + std::min(keys, row.size()));
      for (std::size_t i = from; i < std::min(to, row.size()); ++i) part.push_back(row[i]);
      // With a spare column, a cell that runs on can do so from the band's last one too.
      if (row.size() > to || row.size() == alignment.size()) part.emplace_back();
    }
    text +=
        (text.empty() ? "" : "\n") +
        lay_out(band, alignment.substr(0, keys) + alignment.substr(from, to - from) + 'l', width);
  }
  return text;
}

// Gives each of `columns` an equal share of the page, by going on in further rows.
std::vector<TextRow> folded(const std::vector<TextRow>& rows, std::size_t columns,
                            std::size_t width) {
  std::vector<TextRow> lines;
  for (const TextRow& row : rows) {
    const std::size_t first = lines.size();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::vector<std::string> parts =
          split(wrap(row[i], std::max<std::size_t>(width / columns, 3) - 2), '\n');
      lines.resize(std::max(lines.size(), first + parts.size()), TextRow(columns));
      for (std::size_t line = 0; line < parts.size(); ++line) lines[first + line][i] = parts[line];
    }
  }
  return lines;
}

std::string underlined(const std::string& text, char rule, std::size_t width) {
  const std::string line = printable(text);
  return line + '\n' + std::string(std::min(width_of(line), width), rule) + '\n';
}

struct TextWriter {
  std::optional<std::size_t> terminal;
  std::size_t width = std::min(page_width, terminal.value_or(page_width));

  std::string operator()(const Heading& heading) const {
    return heading.minor ? underlined(heading.text, '-', width)
                         : "== " + printable(heading.text) + " ==\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    const char* prefix = paragraph.voice == Voice::warning ? "Warning: " : "";
    return wrap(prefix + printable(paragraph.text), width) + '\n';
  }

  std::string operator()(const List& list) const {
    std::string text;
    for (const std::string& item : list.items)
      text += "- " + wrap(printable(item), width, 2) + '\n';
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
    if (is_all_prose) return lay_out(folded(rows, columns, width), alignment, width);
    if (!terminal || table.header.empty()) return lay_out(rows, alignment, width);
    return in_bands(rows, alignment, table.keys, *terminal);
  }

  std::string operator()(const Figure& /*figure*/) const { return ""; }
};

}  // namespace

std::string to_text(const Blocks& blocks, std::optional<std::size_t> terminal) {
  std::string text;
  for (const Block& block : blocks) {
    const std::string part = std::visit(TextWriter{terminal}, block);
    text += (text.empty() || part.empty() ? "" : "\n") + part;
  }
  return text;
}

std::string to_text(const Document& document, std::optional<std::size_t> terminal) {
  const TextWriter write{terminal};
  return underlined(document.title, '=', write.width) +
         (document.subtitle.empty() ? "" : write(Paragraph{document.subtitle})) + '\n' +
         to_text(document.blocks, terminal);
}

}  // namespace gpubench
