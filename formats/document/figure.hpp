#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/coordinate.hpp"

// A figure as plain data, drawn by gnuplot. Any text in it may come from a user's file.
namespace gpubench {

// How values are written on an axis or in a cell.
enum class Unit : std::uint8_t {
  number,   // 2,048
  bytes,    // 64 MiB
  seconds,  // 250 ms
  rate,     // 10k
  ratio,    // 3×
  share,    // 1/4
};

// It sets the style: measured is solid with filled points, simulated solid with none, modelled
// dashed, and the rest open points. The key names it after each label.
enum class Origin : std::uint8_t { measured, modelled, imported, published, simulated };

struct Axis {
  std::string label{};
  Unit unit = Unit::number;
  bool log = false;  // values that are not above 0 are then left out
  bool from_zero = false;
  std::vector<double> ticks{};       // in place of round numbers
  std::vector<std::string> names{};  // of the values 0, 1, ..., which are then kinds and no amounts
};

// A colour is a number: the hues come first, and then the same in one shade after another.
inline constexpr std::size_t hue_count = 13;
inline constexpr std::size_t black = 7;
inline constexpr std::size_t symbol_count = 6;

// What is shown at one point besides its symbol.
struct PointNote {
  Coordinate at{};
  Coordinate spread{};  // half of each error bar, as a share of the value
  std::string label{};
};

struct Series {
  std::string label{};
  Origin origin = Origin::measured;
  std::vector<Coordinate> points{};  // in the order that the line takes
  bool joined = true;                // imported and published points never are
  // Series with one number share a colour and a symbol. Without one, a series has its own.
  std::optional<std::size_t> colour{};
  bool more_than = false;  // each y is only a lower limit, and is drawn as an arrow upwards
  std::optional<std::size_t> symbol{};  // in place of its colour's
  std::vector<PointNote> notes{};
};

// With x or y alone, a rule across the figure; with both, a ringed point.
struct Marker {
  std::string label{};
  std::optional<double> x{};
  std::optional<double> y{};
};

// Lies along the x axis, under its label.
struct Bar {
  std::string label{};
  Origin origin = Origin::measured;
  double value = 0;
  std::size_t colour = 0;
};

struct HeatMap {
  Axis scale{};                                             // of the colours
  std::vector<double> columns{};                            // x values, drawn evenly spaced
  std::vector<double> rows{};                               // y values, likewise
  std::vector<std::vector<std::optional<double>>> cells{};  // by row, then by column
};

// It has series, or bars, or a heat map.
struct Figure {
  std::string name{};   // of its files, without the extension: a-z, 0-9 and '-'
  std::string title{};  // shown by the page; a paper has its own
  std::string caption{};
  std::vector<std::string> subject{};  // lines above the key, on what all its series share
  Axis x{};
  Axis y{};
  std::vector<Series> series{};  // up to 12 fit the key
  std::vector<Marker> markers{};
  std::vector<Bar> bars{};
  std::optional<HeatMap> heat_map{};
};

// gnuplot is missing, or failed.
class DrawingError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each throws a DrawingError. The same figure and gnuplot give the same bytes. The SVG's ids start
// with the figure's name, so figures of unlike names can stand in one page.
std::string to_svg(const Figure& figure);
std::string to_pdf(const Figure& figure);
// Writes NAME.svg and NAME.pdf, making the folder if need be.
void write_figure(const Figure& figure, const std::string& folder);

}  // namespace gpubench
