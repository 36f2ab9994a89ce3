#include <fmt/core.h>

#include <array>

#include "core/host.hpp"
#include "core/in_order.hpp"
#include "formats/document/document.hpp"
#include "formats/document/format.hpp"

namespace gpubench {

namespace document {
std::string_view embedded_file(std::string_view name);
}

namespace {

std::string element(std::string_view tag, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escaped_markup(text));
}

std::string column_class(const Table& table, std::size_t column) {
  const char alignment = column < table.alignment.size() ? table.alignment[column] : 'l';
  if (alignment == 'l') return "";
  return alignment == 'r' ? " class=\"number\"" : " class=\"prose\"";
}

std::string cell_html(const Cell& cell, const std::string& attributes) {
  if (cell.tone == Tone::plain) return element("td", cell.text, attributes);
  constexpr std::array tones{"", "good", "bad", "caution", "neutral"};
  const auto tone = fmt::format(" class=\"{}\"", tones.at(static_cast<std::size_t>(cell.tone)));
  return fmt::format("<td{}>{}</td>", attributes, element("span", cell.text, tone));
}

Page drawing(Figure figure, std::size_t number) try {
  figure.name = fmt::format("figure-{}", number);  // so that no two have an id in common
  return {to_svg(figure)};
} catch (const DrawingError& error) {
  return {element("p", fmt::format("Not drawn: {}.", error.what()), " class=\"warning\""),
          error.what()};
}

class HtmlWriter {
 public:
  std::string operator()(const Heading& heading) {
    if (heading.minor) return element("h3", heading.text);
    const std::string id = fmt::format("section-{}", ++sections_);
    contents += element("a", heading.text, fmt::format(" href=\"#{}\"", id)) + '\n';
    return element("h2", heading.text, fmt::format(" id=\"{}\"", id));
  }

  std::string operator()(const Paragraph& paragraph) const {
    if (paragraph.voice == Voice::warning) {
      return "<p class=\"warning\"><strong>Warning:</strong> " + escaped_markup(paragraph.text) +
             "</p>";
    }
    constexpr std::array classes{"", " class=\"lead\"", " class=\"note\""};
    return element("p", paragraph.text, classes.at(static_cast<std::size_t>(paragraph.voice)));
  }

  std::string operator()(const List& list) const {
    std::string html = "<ul>\n";
    for (const std::string& item : list.items) html += element("li", item) + '\n';
    return html + "</ul>";
  }

  std::string operator()(const Code& code) const {
    std::string html = "<pre>";
    for (const std::string& line : code.lines) html += element("code", line) + '\n';
    return html + "</pre>";
  }

  std::string operator()(const Table& table) const {
    std::string html = "<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>";
    for (std::size_t i = 0; i < table.header.size(); ++i) {
      html += element("th", table.header[i], column_class(table, i));
    }
    html += "</tr></thead>\n<tbody>\n";
    for (const std::vector<Cell>& row : table.rows) {
      html += !row.empty() && row.front().text.empty() ? "<tr class=\"continued\">" : "<tr>";
      for (std::size_t i = 0; i < row.size(); ++i) {
        const bool runs_on = i + 1 == row.size() && row.size() < table.header.size();
        html += cell_html(
            row[i], runs_on ? fmt::format(R"( class="prose" colspan="{}")", table.header.size() - i)
                            : column_class(table, i));
      }
      html += "</tr>\n";
    }
    return html + "</tbody></table></div>";
  }

  std::string operator()(const Figure& figure) {
    const std::string title = fmt::format("Figure {}. {}", ++figures_, figure.title);
    return fmt::format("<figure>\n{}\n{}<figcaption>{}</figcaption>\n</figure>",
                       element("h4", title), drawings.at(figures_ - 1).html,
                       escaped_markup(figure.caption));
  }

  std::string contents;
  std::vector<Page> drawings;  // of each figure

 private:
  int sections_ = 0;
  std::size_t figures_ = 0;
};

}  // namespace

Page to_html(const Document& document) {
  HtmlWriter writer;
  std::string trouble;
  const std::vector<const Figure*> figures = document.figures();
  make_in_order(
      figures.size(), host::cores(), [&](std::size_t at) { return drawing(*figures[at], at + 1); },
      [&](Page drawn) {
        if (trouble.empty()) trouble = drawn.trouble;
        writer.drawings.push_back(std::move(drawn));
        return true;
      },
      [] {});
  std::string body;
  bool in_gallery = false;
  for (const Block& block : document.blocks) {
    const bool is_figure = std::holds_alternative<Figure>(block);
    if (is_figure != in_gallery) body += is_figure ? "<div class=\"gallery\">\n" : "</div>\n";
    in_gallery = is_figure;
    body += std::visit(writer, block) + '\n';
  }
  if (in_gallery) body += "</div>\n";

  // Should some text ever escape, the policy still lets the page load and run nothing.
  return {.html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body{look}>
<header>
<h1>{title}</h1>
<p class="note">{subtitle}</p>
<nav>
{contents}</nav>
</header>
<main>
{body}</main>
</body>
</html>
)",
                              fmt::arg("title", escaped_markup(document.title)),
                              fmt::arg("style", document::embedded_file("page.css")),
                              fmt::arg("subtitle", escaped_markup(document.subtitle)),
                              fmt::arg("contents", writer.contents), fmt::arg("body", body),
                              fmt::arg("look", document.is_one_page ? " class=\"one-page\"" : "")),
          .trouble = trouble};
}

}  // namespace gpubench
