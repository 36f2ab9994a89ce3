#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "formats/document/draw/canvas.hpp"
#include "formats/document/format.hpp"

namespace gpubench {
namespace {

// From pale yellow to deep blue. It darkens steadily, so it reads in grey and to any eye.
std::string shade(double position) {
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{252, 248, 200}, {166, 217, 178}, {66, 174, 194}, {38, 100, 170}, {22, 36, 100}}};
  const double along = std::clamp(position, 0.0, 1.0) * real(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  std::string colour = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const double level =
        std::lerp(stops[below][channel], stops[below + 1][channel], along - real(below));
    colour += fmt::format("{:02x}", std::lround(level));
  }
  return colour;
}

void draw_colour_bar(Canvas& canvas, const Box& bar, const Axis& axis, const Scale& scale) {
  constexpr int steps = 32;
  for (int step = 0; step < steps; ++step) {
    // Each runs under the next, so that no seam shows.
    canvas.fill({bar.across(1.0 * step / steps), bar.top, bar.right, bar.bottom},
                shade((step + 0.5) / steps));
  }
  for (const double tick : scale.ticks) {
    const double x = bar.across(scale.position(tick));
    canvas.line({x, bar.bottom}, {x, bar.bottom + 4},
                {.colour = std::string(Canvas::faint_ink), .width = 1});
    canvas.text({x, bar.bottom + 14}, format_value(tick, axis.unit), Align::center);
  }
  canvas.text({(bar.left + bar.right) / 2, bar.bottom + 33}, shortened(axis.label, 60),
              Align::center);
}

// Every so many cells get a label, where each needs `room`.
std::size_t stride(double room, double cell) {
  return std::max<std::size_t>(static_cast<std::size_t>(std::ceil(room / cell)), 1);
}

}  // namespace

Canvas draw_heat_map(const Figure& figure, const HeatMap& map, Format format) {
  std::vector<double> values;
  for (const auto& row : map.cells) {
    for (const std::optional<double>& cell : row) {
      if (cell && can_show(map.scale, *cell)) values.push_back(*cell);
    }
  }
  const Scale scale = fit_scale(map.scale, values, 5);
  const double rows = real(std::max<std::size_t>(map.rows.size(), 1));
  const Box area{34 + Canvas::widest(map.rows, figure.y.unit), 8, Canvas::width - 18,
                 8 + std::clamp(44 * rows, 110.0, 240.0)};
  const double cell_width =
      (area.right - area.left) / real(std::max<std::size_t>(map.columns.size(), 1));
  const double cell_height = (area.bottom - area.top) / rows;
  const bool numbered = Canvas::widest(values, map.scale.unit) <= cell_width && cell_height >= 16;
  const double gap = numbered ? 0.5 : -0.2;

  Canvas canvas(format, area.bottom + 112);
  for (std::size_t row = 0; row < std::min(map.rows.size(), map.cells.size()); ++row) {
    const double y = area.bottom - (real(row) + 0.5) * cell_height;
    if (row % stride(Canvas::line_height, cell_height) == 0) {
      canvas.text({area.left - 7, y}, format_value(map.rows[row], figure.y.unit), Align::right);
    }
    for (std::size_t column = 0; column < std::min(map.columns.size(), map.cells[row].size());
         ++column) {
      const std::optional<double>& cell = map.cells[row][column];
      if (!cell || !can_show(map.scale, *cell)) continue;
      const double x = area.left + (real(column) + 0.5) * cell_width;
      const double position = scale.position(*cell);
      canvas.fill({x - cell_width / 2 + gap, y - cell_height / 2 + gap, x + cell_width / 2 - gap,
                   y + cell_height / 2 - gap},
                  shade(position));
      if (!numbered) continue;
      canvas.text({x, y}, format_value(*cell, map.scale.unit), Align::center,
                  position > 0.62 ? "#ffffff" : Canvas::ink);
    }
  }
  const std::size_t labelled = stride(Canvas::widest(map.columns, figure.x.unit) + 6, cell_width);
  for (std::size_t column = 0; column < map.columns.size(); column += labelled) {
    canvas.text({area.left + (real(column) + 0.5) * cell_width, area.bottom + 13},
                format_value(map.columns[column], figure.x.unit), Align::center);
  }
  const double middle = (area.left + area.right) / 2;
  canvas.text({middle, area.bottom + 34}, shortened(figure.x.label, 56), Align::center);
  canvas.text({11, (area.top + area.bottom) / 2}, shortened(figure.y.label, 20), Align::center,
              Canvas::ink, true);
  draw_colour_bar(canvas, {middle - 170, area.bottom + 56, middle + 170, area.bottom + 66},
                  map.scale, scale);
  return canvas;
}

}  // namespace gpubench
