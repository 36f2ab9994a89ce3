#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/draw/scale.hpp"
#include "formats/document/figure.hpp"

namespace gpubench {

enum class Format : std::uint8_t { svg, pdf };
enum class Align : std::uint8_t { left, center, right };

// A series' look.
struct Pen {
  std::string colour{};
  int symbol = 0;  // gnuplot's point type; 0 is none
  int dash = 1;    // 0 is no line, 1 solid, 2 dashed and 3 dotted
  double width = 1.7;

  [[nodiscard]] std::string line() const;
};

// Each channel of "#rrggbb" goes so far of the way to `level`.
std::string blended(std::string_view colour, int level, double share);
Pen pen_for(Origin origin, std::size_t colour, bool joined, std::optional<std::size_t> symbol = {});

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  // So far of the way from the left edge to the right, and from the bottom to the top.
  [[nodiscard]] double across(double share) const { return left + share * (right - left); }
  [[nodiscard]] double up(double share) const { return bottom - share * (bottom - top); }
};

// gnuplot leaves some markup in an SVG's text as it is, so these stand for & < > until it is done.
// They are of the private use area, which `printable` lets no text hold.
inline constexpr std::string_view ampersand_stand_in = "\ue000";
inline constexpr std::string_view less_stand_in = "\ue001";
inline constexpr std::string_view greater_stand_in = "\ue002";

// A gnuplot script in the making. Places are in pixels from the top left corner, so the SVG and
// the PDF have one layout. This class alone turns text into script.
class Canvas {
 public:
  // Small, so that the words stay legible on a phone and in one column of a paper.
  static constexpr double width = 480;
  static constexpr double line_height = 17;
  static constexpr std::string_view ink = "#1f2933";
  static constexpr std::string_view faint_ink = "#7b8794";

  Canvas(Format format, double height);

  static double width_of(std::string_view words);
  static double widest(const std::vector<double>& values, Unit unit);

  void text(Coordinate at, std::string_view words, Align align = Align::left,
            std::string_view colour = ink, bool upright = false);
  void line(Coordinate from, Coordinate to, const Pen& pen);
  void symbol(Coordinate at, const Pen& pen, double size = 1);
  void fill(const Box& box, std::string_view colour);

  // The plotting area, with its grid, and its ticks and axis labels around it.
  void frame(const Box& box, const Axis& x_axis, const Scale& x);
  void y_axis(const Box& box, const Axis& axis, const Scale& y);
  // In the units of the axes.
  void plot(const std::vector<Coordinate>& points, const Pen& pen);

  [[nodiscard]] std::string script() const;

 private:
  [[nodiscard]] std::string place(Coordinate at) const;
  [[nodiscard]] std::string quoted(std::string_view words) const;
  [[nodiscard]] double symbol_size(double size) const;
  void axis(char name, const Axis& axis, const Scale& scale);

  Format format_;
  double height_;
  std::string settings_;
  std::vector<std::string> plots_;
  std::string data_;
};

// One for each kind of figure.
Canvas draw_series(const Figure& figure, Format format);
Canvas draw_bars(const Figure& figure, Format format);
Canvas draw_heat_map(const Figure& figure, const HeatMap& map, Format format);

}  // namespace gpubench
