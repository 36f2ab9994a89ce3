#include "formats/document/draw/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "formats/document/draw/gnuplot.hpp"
#include "formats/document/format.hpp"

namespace gpubench {

std::string Pen::line() const {
  constexpr std::array dashes{"solid", "solid", "(8,5)", "(2,3)"};
  // In an SVG, gnuplot carries on with the last dashes unless the colour or the width changes too.
  return fmt::format("lc rgb '{}' lw {:.2f} dt {}", colour, width + 0.01 * dash,
                     dashes.at(static_cast<std::size_t>(dash)));
}

std::string blended(std::string_view colour, int level, double share) {
  std::string text = "#";
  for (const std::size_t at : {1U, 3U, 5U}) {
    const int own = std::stoi(std::string(colour.substr(at, 2)), nullptr, 16);
    text += fmt::format("{:02x}", std::lround(own + share * (level - own)));
  }
  return text;
}

Pen pen_for(Origin origin, std::size_t colour, bool joined, std::optional<std::size_t> symbol) {
  // The first six are Okabe and Ito's, which stay apart under colour blindness.
  constexpr std::array<const char*, hue_count> hues{
      "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255",
      "#333333", "#999933", "#332288", "#44aa99", "#aa4499", "#8c510a"};
  // Towards black or white, and how far.
  constexpr std::array<std::pair<int, double>, 4> shades{
      {{0, 0}, {0, 0.68}, {255, 0.45}, {0, 0.35}}};
  // Circle, square, triangle, diamond, and so on. One less is the same shape, open.
  constexpr std::array<int, symbol_count> filled{7, 5, 9, 13, 11, 15};
  const std::size_t shade = colour / hue_count;
  const auto [level, share] = shades.at(shade % shades.size());
  Pen pen{.colour = blended(hues.at(colour % hue_count), level, share),
          .symbol = filled.at(symbol.value_or(colour) % filled.size())};
  if (origin != Origin::measured) --pen.symbol;
  if (origin == Origin::modelled) pen.dash = 2;
  // Lines of one hue need their symbols.
  const bool is_plain = origin == Origin::modelled && symbol.value_or(shade) == 0;
  if (joined && (is_plain || origin == Origin::simulated)) pen.symbol = 0;
  constexpr int cross = 2;
  if (!joined && !symbol && (origin == Origin::modelled || origin == Origin::simulated))
    pen.symbol = cross;
  if (!joined) pen.dash = 0;
  return pen;
}

Canvas::Canvas(Format format, double height) : format_(format), height_(height) {
  // A pixel is a point in the PDF, whose fonts cairo would otherwise scale for a screen.
  settings_ =
      format == Format::svg
          ? fmt::format("set terminal svg size {},{} dynamic background '#ffffff'", width, height)
          : fmt::format(
                "set terminal pdfcairo size {:.4f},{:.4f} fontscale 0.75 linewidth 1.6 dashlength "
                "2",
                width / 72, height / 72);
  settings_ +=
      " font 'Helvetica,13' noenhanced\nset encoding utf8\nunset key\nunset border\nunset tics\n"
      "set xrange [0:1]\nset yrange [0:1]\n";
}

double Canvas::width_of(std::string_view words) { return 6.8 * real(gpubench::width_of(words)); }

double Canvas::widest(const std::vector<double>& values, Unit unit) {
  double most = 0;
  for (const double value : values) most = std::max(most, width_of(format_value(value, unit)));
  return most;
}

std::string Canvas::place(Coordinate at) const {
  return fmt::format("screen {:.5f}, screen {:.5f}", at.x / width, 1 - at.y / height_);
}

std::string Canvas::quoted(std::string_view words) const {
  std::string safe = printable(words);
  if (format_ == Format::svg) {
    safe = replaced(replaced(std::move(safe), "&", ampersand_stand_in), "<", less_stand_in);
    safe = replaced(std::move(safe), ">", greater_stand_in);
  }
  return gnuplot_string(safe);
}

double Canvas::symbol_size(double size) const {
  return size * (format_ == Format::svg ? 0.8 : 1.05);
}

void Canvas::text(Coordinate at, std::string_view words, Align align, std::string_view colour,
                  bool upright) {
  constexpr std::array names{"left", "center", "right"};
  settings_ += fmt::format("set label {} at {} {} {}front tc rgb '{}'\n", quoted(words), place(at),
                           names.at(static_cast<std::size_t>(align)),
                           upright ? "rotate by 90 " : "", colour);
}

void Canvas::line(Coordinate from, Coordinate to, const Pen& pen) {
  if (pen.dash == 0) return;
  settings_ +=
      fmt::format("set arrow from {} to {} nohead back {}\n", place(from), place(to), pen.line());
}

void Canvas::symbol(Coordinate at, const Pen& pen, double size) {
  if (pen.symbol == 0) return;
  settings_ += fmt::format("set label '' at {} front point pt {} ps {:.3f} lw 1.3 lc rgb '{}'\n",
                           place(at), pen.symbol, symbol_size(size), pen.colour);
}

void Canvas::fill(const Box& box, std::string_view colour) {
  settings_ += fmt::format(
      "set object rectangle from {} to {} noclip back fc rgb '{}' fs solid 1 noborder\n",
      place({box.left, box.bottom}), place({box.right, box.top}), colour);
}

void Canvas::axis(char name, const Axis& axis, const Scale& scale) {
  std::vector<std::string> ticks;
  for (const double tick : scale.ticks) {
    const std::string words = axis.names.empty() ? format_value(tick, axis.unit)
                                                 : axis.names.at(static_cast<std::size_t>(tick));
    ticks.push_back(fmt::format("{} {:.9e}", quoted(words), tick));
  }
  settings_ += fmt::format("set {}range [{:.9e}:{:.9e}]\n", name, scale.least, scale.most);
  if (scale.log) settings_ += fmt::format("set logscale {}\n", name);
  if (ticks.empty()) return;
  settings_ += fmt::format(
      "set {0}tics out nomirror scale 0.5,0 offset {3} tc rgb '{1}' ({2})\n"
      "set grid {0}tics back lt 1 lc rgb '#e4e7eb' lw 1\n",
      name, ink, join(ticks), name == 'x' ? "0,0.25" : "0.4,0");
}

void Canvas::frame(const Box& box, const Axis& x_axis, const Scale& x) {
  settings_ += fmt::format(
      "set lmargin at screen {:.5f}\nset rmargin at screen {:.5f}\nset tmargin at screen {:.5f}\n"
      "set bmargin at screen {:.5f}\nset border 3 back lc rgb '{}' lw 1\n",
      box.left / width, box.right / width, 1 - box.top / height_, 1 - box.bottom / height_,
      faint_ink);
  axis('x', x_axis, x);
  text({(box.left + box.right) / 2, box.bottom + 41}, shortened(x_axis.label, 56), Align::center);
}

void Canvas::y_axis(const Box& box, const Axis& axis, const Scale& y) {
  this->axis('y', axis, y);
  text({11, (box.top + box.bottom) / 2}, shortened(axis.label, 40), Align::center, ink, true);
}

void Canvas::plot(const std::vector<Coordinate>& points, const Pen& pen) {
  if (pen.dash > 1 && pen.symbol != 0) {
    // A PDF would draw the symbols' outlines in dashes too.
    plot(points, {.colour = pen.colour, .dash = pen.dash});
    plot(points, {.colour = pen.colour, .symbol = pen.symbol, .dash = 0});
    return;
  }
  const char* style = pen.dash == 0 ? "points" : (pen.symbol == 0 ? "lines" : "linespoints");
  std::string how = fmt::format("'-' with {} {}", style, pen.line());
  // Many symbols would run together.
  const double size = symbol_size(points.size() > 24 ? 0.6 : 1);
  if (pen.symbol != 0) how += fmt::format(" pt {} ps {:.3f}", pen.symbol, size);
  plots_.push_back(how);
  for (const Coordinate& point : points) data_ += fmt::format("{:.9e} {:.9e}\n", point.x, point.y);
  data_ += "e\n";
}

std::string Canvas::script() const {
  return fmt::format("{}plot {}\n{}unset output\n", settings_,
                     plots_.empty() ? "NaN" : join(plots_), data_);
}

}  // namespace gpubench
