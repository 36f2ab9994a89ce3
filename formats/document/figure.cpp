#include "formats/document/figure.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"
#include "formats/document/draw/canvas.hpp"
#include "formats/document/draw/gnuplot.hpp"
#include "formats/document/files.hpp"
#include "formats/document/format.hpp"

namespace gpubench {
namespace {

std::string drawn(const Figure& figure, Format format) {
  if (figure.heat_map) return run_gnuplot(draw_heat_map(figure, *figure.heat_map, format).script());
  if (!figure.bars.empty()) return run_gnuplot(draw_bars(figure, format).script());
  return run_gnuplot(draw_series(figure, format).script());
}

const std::string& checked_name(const Figure& figure) {
  if (figure.name.empty() || figure.name.find_first_not_of(
                                 "abcdefghijklmnopqrstuvwxyz0123456789-.") != std::string::npos) {
    throw std::invalid_argument("not a name for a figure: " + printable(figure.name));
  }
  return figure.name;
}

// Without each stretch from `open` to the next `close`.
std::string without(std::string_view text, std::string_view open, std::string_view close) {
  std::string out;
  for (std::size_t at = text.find(open); at != std::string_view::npos; at = text.find(open)) {
    out += text.substr(0, at);
    const std::size_t end = text.find(close, at + open.size());
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + close.size());
  }
  return out.append(text);
}

// gnuplot opens a group at each change of pen, and most stay empty.
std::string compacted(std::string_view svg) {
  std::vector<std::string> lines;
  for (const std::string& raw : split(svg, '\n')) {
    const std::string line(trimmed(raw));
    const bool ends_empty_group = line == "</g>" && !lines.empty() &&
                                  lines.back().starts_with("<g ") &&
                                  std::ranges::count(lines.back(), '<') == 1;
    if (ends_empty_group) {
      lines.pop_back();
    } else if (!line.empty()) {
      lines.push_back(line);
    }
  }
  return join(lines, "\n") + '\n';
}

}  // namespace

std::string to_svg(const Figure& figure) {
  const std::string& name = checked_name(figure);
  std::string svg = drawn(figure, Format::svg);
  const std::size_t start = svg.find("<svg");
  if (start == std::string::npos) throw DrawingError("gnuplot failed: what it wrote is not SVG");

  // Text holds no '<' yet, so none of these can match inside it.
  svg = without(without(svg.substr(start), "<title>", "</title>"), "<desc>", "</desc>");
  svg = without(svg, "<filter ", "</filter>");
  std::string tidy;
  for (std::string piece : split(compacted(svg), '<')) {
    const std::size_t end = piece.find('>');
    if (end == std::string::npos) continue;
    std::string tag = without(piece.substr(0, end), " id=\"gnuplot_", "\"");
    tag = replaced(std::move(tag), "id='gp", "id='" + name + "-");
    tag = replaced(std::move(tag), "href='#gp", "href='#" + name + "-");
    tag = replaced(std::move(tag), R"( font-family="Helvetica" font-size="13.00")", "");
    tag = replaced(std::move(tag), R"( stroke-linecap="butt" stroke-linejoin="miter")", "");
    // Open symbols would be hairlines.
    tag = replaced(std::move(tag), "stroke-width='0.205'", "stroke-width='0.3'");
    if (tag.starts_with("svg")) {
      tag = replaced(std::move(tag), "\n", " ") +
            R"(font-family="Helvetica, Arial, sans-serif" font-size="13" role="img")";
      piece.insert(end + 1, "<title>" + escaped_markup(figure.title) + "</title>");
    }
    tidy += '<' + tag + piece.substr(end);
  }
  tidy = replaced(replaced(std::move(tidy), ampersand_stand_in, "&amp;"), less_stand_in, "&lt;");
  return replaced(std::move(tidy), greater_stand_in, "&gt;");
}

std::string to_pdf(const Figure& figure) {
  std::string pdf = drawn(figure, Format::pdf);
  // Blanked, not cut, since the file's index holds offsets.
  const std::size_t date = pdf.rfind("/CreationDate (");
  const std::size_t end = pdf.find(')', date);
  if (end != std::string::npos) pdf.replace(date, end + 1 - date, end + 1 - date, ' ');
  return pdf;
}

void write_figure(const Figure& figure, const std::string& folder) {
  const std::string svg = to_svg(figure);
  const std::string pdf = to_pdf(figure);
  std::error_code cause;
  std::filesystem::create_directories(folder, cause);
  if (cause) throw std::system_error(cause, "cannot make the folder " + folder);
  replace_file(folder + "/" + figure.name + ".svg", svg);
  replace_file(folder + "/" + figure.name + ".pdf", pdf);
}

}  // namespace gpubench
