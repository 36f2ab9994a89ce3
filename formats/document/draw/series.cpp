#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "formats/document/draw/canvas.hpp"
#include "formats/document/format.hpp"

namespace gpubench {
namespace {

constexpr double plot_height = 236;
constexpr double key_sample = 34;

struct Plot {
  Box area;
  Scale x;
  Scale y;

  [[nodiscard]] Coordinate pixel(Coordinate value) const {
    return {area.across(x.position(value.x)), area.up(y.position(value.y))};
  }
};

struct Trace {
  Pen pen;
  std::vector<Coordinate> points;
  std::vector<std::string> label;  // in one line or two
  bool more_than;
  std::vector<PointNote> notes;
};

std::vector<std::string> key_lines(const Series& series) {
  constexpr std::size_t longest = 64;
  const std::string origin = fmt::format("({})", name_of(series.origin));
  const std::string label = shortened(series.label, 100);
  if (width_of(label) + origin.size() < longest) return {label + " " + origin};
  // A byte's position is never less than its character's.
  const std::size_t gap = label.rfind(' ', longest);
  if (gap == std::string::npos) return {shortened(label, longest), origin};
  return {label.substr(0, gap),
          shortened(label.substr(gap + 1), longest - origin.size()) + " " + origin};
}

std::vector<Trace> traces_of(const Figure& figure) {
  std::vector<Trace> traces;
  for (const Series& series : figure.series) {
    std::vector<Coordinate> points;
    for (const Coordinate& point : series.points) {
      if (can_show(figure.x, point.x) && can_show(figure.y, point.y)) points.push_back(point);
    }
    if (points.empty()) continue;
    const bool joined = series.joined && points.size() > 1 && series.origin != Origin::imported &&
                        series.origin != Origin::published;
    const std::size_t colour = series.colour.value_or(traces.size());
    traces.push_back({pen_for(series.origin, colour, joined, series.symbol), points,
                      key_lines(series), series.more_than, series.notes});
    std::erase_if(traces.back().notes, [&](const PointNote& note) {
      return !can_show(figure.x, note.at.x) || !can_show(figure.y, note.at.y);
    });
  }
  // Side by side within each kind, so that none hides another.
  for (std::size_t i = 0; i < traces.size() && !figure.x.names.empty(); ++i) {
    const double shift = 0.7 * ((real(i) + 0.5) / real(traces.size()) - 0.5);
    for (Coordinate& point : traces[i].points) point.x += shift;
    for (PointNote& note : traces[i].notes) note.at.x += shift;
  }
  return traces;
}

// The cells of the key, in two columns if every label fits in half the width.
std::vector<Box> lay_out_key(const std::vector<Trace>& traces, double top) {
  constexpr double left = 12;
  constexpr double half = (Canvas::width - left) / 2;
  const bool paired = std::ranges::all_of(traces, [](const Trace& trace) {
    return trace.label.size() == 1 && key_sample + Canvas::width_of(trace.label[0]) < half;
  });
  std::vector<Box> cells;
  for (const Trace& trace : traces) {
    const bool beside = paired && cells.size() % 2 == 1;
    if (!beside && !cells.empty()) top = cells.back().bottom;
    cells.push_back({.left = beside ? left + half : left,
                     .top = top,
                     .bottom = top + Canvas::line_height * real(trace.label.size())});
  }
  return cells;
}

void draw_arrow(Canvas& canvas, Coordinate foot, const std::string& colour) {
  const Pen pen{.colour = colour, .width = 1.4};
  const Coordinate tip{foot.x, foot.y - 11};
  canvas.line({foot.x - 4, foot.y}, {foot.x + 4, foot.y}, pen);
  canvas.line(foot, tip, pen);
  for (const double side : {-3, 3}) canvas.line(tip, {tip.x + side, tip.y + 4}, pen);
}

// The lower and the upper ends. Dividing keeps the lower ones above zero.
std::pair<Coordinate, Coordinate> ends_of(const PointNote& note) {
  const auto [x, y] = note.at;
  return {{x / (1 + note.spread.x), y / (1 + note.spread.y)},
          {x * (1 + note.spread.x), y * (1 + note.spread.y)}};
}

void draw_error_bars(Canvas& canvas, const Plot& plot, const PointNote& note,
                     const std::string& colour) {
  const Pen pen{.colour = colour, .width = 1};
  const Coordinate at = plot.pixel(note.at);
  const auto [least, most] = ends_of(note);
  for (const Coordinate end : {plot.pixel(least), plot.pixel(most)}) {
    if (note.spread.x > 0) canvas.line(at, {end.x, at.y}, pen);
    if (note.spread.x > 0) canvas.line({end.x, at.y - 3}, {end.x, at.y + 3}, pen);
    if (note.spread.y > 0) canvas.line(at, {at.x, end.y}, pen);
    if (note.spread.y > 0) canvas.line({at.x - 3, end.y}, {at.x + 3, end.y}, pen);
  }
}

void draw_key(Canvas& canvas, const Trace& trace, const Box& cell) {
  double y = cell.top + Canvas::line_height / 2;
  const double middle = cell.left + (key_sample - 7) / 2;
  if (trace.more_than) {
    draw_arrow(canvas, {middle, y + 5}, trace.pen.colour);
  } else {
    canvas.line({cell.left, y}, {cell.left + key_sample - 7, y}, trace.pen);
    canvas.symbol({middle, y}, trace.pen);
  }
  for (const std::string& words : trace.label) {
    canvas.text({cell.left + key_sample, y}, words);
    y += Canvas::line_height;
  }
}

// Puts each marker's label where it covers least of the lines and of the labels before it.
class MarkerPainter {
 public:
  MarkerPainter(Canvas& canvas, const Plot& plot) : canvas_(&canvas), plot_(&plot) {}

  void avoid(const Trace& trace) {
    constexpr int steps = 16;
    Coordinate from = plot_->pixel(trace.points.front());
    for (const Coordinate& point : trace.points) {
      const Coordinate to = plot_->pixel(point);
      if (trace.pen.dash == 0) from = to;
      for (int step = 1; step <= steps; ++step) {
        ink_.push_back(
            {from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps});
      }
      from = to;
    }
  }

  void draw(const Marker& marker) {
    const Coordinate at =
        plot_->pixel({marker.x.value_or(plot_->x.least), marker.y.value_or(plot_->y.most)});
    const Pen rule{.colour = std::string(Canvas::ink), .dash = 3, .width = 1};
    std::vector<Coordinate> anchors{at};
    if (marker.x && marker.y) {
      canvas_->symbol(at, {.colour = std::string(Canvas::ink), .symbol = 6}, 1.8);
    } else if (marker.x) {
      canvas_->line(at, {at.x, plot_->area.bottom}, rule);
      anchors.push_back({at.x, plot_->area.bottom});
    } else {
      canvas_->line(at, {plot_->area.right, at.y}, rule);
      anchors.push_back({plot_->area.right, at.y});
    }
    if (!marker.label.empty()) label(anchors, shortened(marker.label, 40));
  }

  void draw(const PointNote& note, const std::string& colour) {
    if (!note.label.empty()) label({plot_->pixel(note.at)}, shortened(note.label, 20), colour);
  }

 private:
  [[nodiscard]] double cost(const Box& box) const {
    double total = 0;
    if (box.left < plot_->area.left + 8 || box.right > Canvas::width || box.top < 0 ||
        box.bottom > plot_->area.bottom) {
      total += 1e6;
    }
    for (const Box& other : labels_) {
      const bool apart = box.right <= other.left || other.right <= box.left ||
                         box.bottom <= other.top || other.bottom <= box.top;
      if (!apart) total += 1e4;
    }
    for (const Coordinate& dot : ink_) {
      if (dot.x > box.left && dot.x < box.right && dot.y > box.top && dot.y < box.bottom) ++total;
    }
    return total;
  }

  void label(const std::vector<Coordinate>& anchors, const std::string& words,
             std::string_view colour = Canvas::ink) {
    const double width = Canvas::width_of(words);
    std::optional<Box> best;
    bool best_follows = true;
    double least = 0;
    for (const double rise : {12, -12, 28, -28}) {
      for (const Coordinate& anchor : anchors) {
        for (const bool follows : {true, false}) {
          const double left = follows ? anchor.x + 7 : anchor.x - 7 - width;
          const Box box{left, anchor.y - rise - 8, left + width, anchor.y - rise + 8};
          const double price = cost(box) + std::abs(rise);
          if (best && price >= least) continue;
          best = box;
          best_follows = follows;
          least = price;
        }
      }
    }
    labels_.push_back(*best);
    canvas_->text({best_follows ? best->left : best->right, best->top + 8}, words,
                  best_follows ? Align::left : Align::right, colour);
  }

  Canvas* canvas_;
  const Plot* plot_;
  std::vector<Coordinate> ink_;
  std::vector<Box> labels_;
};

}  // namespace

Canvas draw_series(const Figure& figure, Format format) {
  const std::vector<Trace> traces = traces_of(figure);
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Trace& trace : traces) {
    for (const Coordinate& point : trace.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
    for (const PointNote& note : trace.notes) {
      const auto [least, most] = ends_of(note);
      xs.insert(xs.end(), {least.x, most.x});
      ys.insert(ys.end(), {least.y, most.y});
    }
  }
  std::vector<Marker> markers;
  for (const Marker& marker : figure.markers) {
    if (!marker.x && !marker.y) continue;
    if (!can_show(figure.x, marker.x.value_or(1)) || !can_show(figure.y, marker.y.value_or(1)))
      continue;
    if (marker.x) xs.push_back(*marker.x);
    if (marker.y) ys.push_back(*marker.y);
    markers.push_back(marker);
  }
  const Scale x = fit_scale(figure.x, xs, 6);
  const Scale y = fit_scale(figure.y, ys, 8);
  const Box area{41 + Canvas::widest(y.ticks, figure.y.unit), 12, Canvas::width - 18,
                 12 + plot_height};
  const double key_top = area.bottom + 58 + Canvas::line_height * real(figure.subject.size());
  const std::vector<Box> key = lay_out_key(traces, key_top);
  Canvas canvas(format, key.empty() ? key_top : key.back().bottom + 6);
  canvas.frame(area, figure.x, x);
  canvas.y_axis(area, figure.y, y);
  for (double line = area.bottom + 64; const std::string& words : figure.subject) {
    canvas.text({12, line}, shortened(words, 68));
    line += Canvas::line_height;
  }
  const Plot plot{area, x, y};
  MarkerPainter painter(canvas, plot);
  for (std::size_t i = 0; i < traces.size(); ++i) {
    if (traces[i].more_than) {
      for (const Coordinate& point : traces[i].points)
        draw_arrow(canvas, plot.pixel(point), traces[i].pen.colour);
    } else {
      canvas.plot(traces[i].points, traces[i].pen);
    }
    for (const PointNote& note : traces[i].notes)
      draw_error_bars(canvas, plot, note, traces[i].pen.colour);
    draw_key(canvas, traces[i], key[i]);
    painter.avoid(traces[i]);
  }
  for (const Marker& marker : markers) painter.draw(marker);
  for (const Trace& trace : traces) {
    for (const PointNote& note : trace.notes) painter.draw(note, trace.pen.colour);
  }
  return canvas;
}

}  // namespace gpubench
