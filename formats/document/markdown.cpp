#include <fmt/core.h>

#include <cctype>

#include "core/text.hpp"
#include "formats/document/document.hpp"
#include "formats/document/format.hpp"

namespace gpubench {
namespace {

// Within a line.
std::string escaped(std::string_view raw) {
  const std::string text = printable(raw);
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '<' || c == '>' || c == '&') {
      out += escaped_markup({&c, 1});
      continue;
    }
    const bool starts_link = (c == ':' && text.compare(i, 3, "://") == 0) ||
                             (c == '.' && i >= 3 && text.compare(i - 3, 3, "www") == 0);
    if (starts_link || std::string_view("\\`*_[]|~$#").find(c) != std::string_view::npos)
      out += '\\';
    out += c;
  }
  return out;
}

// At the start of a line, where it might begin a list, a rule or a block of code.
std::string escaped_line(std::string_view raw) {
  std::string text = escaped(raw);
  text.erase(0, text.find_first_not_of(' '));
  const std::size_t at = text.find_first_not_of("0123456789");
  if (at == std::string::npos) return text;
  const std::string_view marks = at == 0 ? "-+=" : ".)";
  const bool alone = at == 0 || at + 1 == text.size() || text[at + 1] == ' ';
  if (alone && marks.find(text[at]) != std::string_view::npos) text.insert(at, 1, '\\');
  return text;
}

std::string url_of(std::string_view path) {
  std::string url;
  for (const char c : path) {
    const bool plain = std::isalnum(static_cast<unsigned char>(c)) != 0 ||
                       std::string_view("/.-_").find(c) != std::string_view::npos;
    url += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return url;
}

struct MarkdownWriter {
  std::string_view figure_folder;

  std::string operator()(const Heading& heading) const {
    return (heading.minor ? "### " : "## ") + escaped(heading.text) + '\n';
  }

  std::string operator()(const Paragraph& paragraph) const {
    const char* prefix = paragraph.voice == Voice::warning ? "> **Warning:** " : "";
    return prefix + escaped_line(paragraph.text) + '\n';
  }

  std::string operator()(const List& list) const {
    std::string text;
    for (const std::string& item : list.items) text += "- " + escaped_line(item) + '\n';
    return text;
  }

  std::string operator()(const Code& code) const {
    std::string body;
    for (const std::string& line : code.lines) body += printable(line) + '\n';
    std::size_t ticks = 3;
    std::size_t run = 0;
    for (const char c : body) {
      run = c == '`' ? run + 1 : 0;
      ticks = std::max(ticks, run + 1);
    }
    return fmt::format("{0}\n{1}{0}\n", std::string(ticks, '`'), body);
  }

  std::string operator()(const Table& table) const {
    std::string text;
    std::string rule;
    for (std::size_t i = 0; i < table.header.size(); ++i) {
      text += "| " + escaped(table.header[i]) + ' ';
      rule += i < table.alignment.size() && table.alignment[i] == 'r' ? "| ---: " : "| --- ";
    }
    text += "|\n" + rule + "|\n";
    for (const std::vector<Cell>& row : table.rows) {
      for (std::size_t i = 0; i < table.header.size(); ++i) {
        text += i < row.size() ? "| " + escaped(row[i].text) + ' ' : "| ";
      }
      text += "|\n";
    }
    return text;
  }

  std::string operator()(const Figure& figure) const {
    if (figure_folder.empty()) return "";
    return fmt::format("![{0}]({1})\n\n**{0}.** {2}\n", escaped(figure.title),
                       url_of(fmt::format("{}/{}.svg", figure_folder, figure.name)),
                       escaped(figure.caption));
  }
};

}  // namespace

std::string to_markdown(const Document& document, const std::string& figure_folder) {
  std::string text = "# " + escaped(document.title) + '\n';
  if (!document.subtitle.empty()) text += '\n' + escaped_line(document.subtitle) + '\n';
  for (const Block& block : document.blocks) {
    const std::string part = std::visit(MarkdownWriter{figure_folder}, block);
    if (!part.empty()) text += '\n' + part;
  }
  return text;
}

}  // namespace gpubench
