#include <fmt/core.h>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "formats/document/draw/canvas.hpp"
#include "formats/document/format.hpp"

namespace gpubench {
namespace {

constexpr double pitch = 38;
constexpr double half_thickness = 6;

// A length means nothing on a logarithmic axis, so there a bar is a thin line to a point.
void draw_bar(Canvas& canvas, const Bar& bar, Coordinate from, Coordinate to, bool log) {
  Pen pen = pen_for(bar.origin, bar.colour, true);
  pen.width = log ? 2.4 : 1.3;
  if (log) {
    canvas.line(from, to, pen);
    canvas.symbol(to, {.colour = pen.colour, .symbol = bar.origin == Origin::measured ? 7 : 6},
                  1.4);
    return;
  }
  const Box box{from.x, from.y - half_thickness, to.x, to.y + half_thickness};
  canvas.fill(box, blended(pen.colour, 255, bar.origin == Origin::measured ? 0 : 0.55));
  if (bar.origin == Origin::measured) return;
  canvas.line({box.left, box.top}, {box.right, box.top}, pen);
  canvas.line({box.left, box.bottom}, {box.right, box.bottom}, pen);
  pen.dash = 1;
  canvas.line({box.right, box.top}, {box.right, box.bottom}, pen);
}

}  // namespace

Canvas draw_bars(const Figure& figure, Format format) {
  Axis axis = figure.x;
  axis.from_zero = true;
  std::vector<const Bar*> bars;
  std::vector<double> values;
  for (const Bar& bar : figure.bars) {
    if (!can_show(axis, bar.value) || bar.value < 0) continue;
    bars.push_back(&bar);
    values.push_back(bar.value);
  }
  const Scale scale = fit_scale(axis, values, 6);
  const Box area{20, 6, Canvas::width - 64, 12 + pitch * real(bars.size())};
  Canvas canvas(format, area.bottom + 54);
  canvas.frame(area, axis, scale);
  double top = area.top;
  for (const Bar* bar : bars) {
    const Coordinate end{area.across(scale.position(bar->value)), top + 27};
    canvas.text({area.left + 5, top + 11},
                fmt::format("{} ({})", shortened(bar->label, 57), name_of(bar->origin)));
    draw_bar(canvas, *bar, {area.left, end.y}, end, axis.log);
    canvas.text({end.x + 9, end.y}, format_value(bar->value, axis.unit));
    top += pitch;
  }
  return canvas;
}

}  // namespace gpubench
