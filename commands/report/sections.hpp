#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/advice/front.hpp"
#include "commands/report/report.hpp"
#include "formats/document/document.hpp"
#include "measure/records/join.hpp"

// The parts of a report.
namespace gpubench::report {

using Family = std::span<const ParameterSet>;

// One attacker over one family, where there is a defender's rate to set it against.
struct AdvantageCurve {
  std::size_t participant = 0;
  std::size_t family = 0;
  ParamsPtr params{};                // the family's first set
  Origin origin = Origin::measured;  // modelled for a model, and for a measured card's ceiling
  std::vector<Coordinate> points{};  // memory in bytes and advantage, by rising memory
};

// A join, and what the parts agree to show of it when it holds more than a page can.
struct Outline {
  Outline(const Results& results, ReportOptions given);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  ReportOptions options;
  Join join;
  // Those with a rate: measured GPUs, then models, imported GPUs and CPUs.
  std::vector<std::size_t> attackers;
  std::vector<Family> families;
  std::vector<const ParameterSet*> rows;  // the sets that tables list
  std::vector<const ParameterSet*> recommended;
  std::optional<advice::Answer> answer;  // where one run of `tune` recommended them all
  std::vector<advice::Answer> front;     // where it had several budgets
  // In the order of `attackers`. CPUs have them only if no GPU does.
  std::vector<AdvantageCurve> curves;

  [[nodiscard]] const std::string& label(std::size_t participant) const {
    return join.participants[participant].label;
  }
};

inline const Axis guess_axis{.label = "Guesses a second", .unit = Unit::rate, .log = true};

inline const Axis memory_axis{.label = "Memory for one hash", .unit = Unit::bytes, .log = true};

struct FigureList {
  std::vector<Figure> figures;
  std::vector<std::string> left_out;  // what is not drawn, and how to get it
  bool shows_every_line = false;      // in further figures, where one would have too many

  // Takes the figure if one of its series has two points.
  bool offer(Figure figure);
};

Blocks conclusion(const Outline& outline);
// What a login costs with one set, and what its attackers reach.
std::string meaning_of(const Outline& outline, const ParameterSet& set);

Blocks front_conclusion(const Outline& outline);
Blocks front_table(const Outline& outline);
void add_front_figures(const Outline& outline, FigureList& drawn);
void add_sweep_figures(const Outline& outline, FigureList& drawn);
void add_scheme_figures(const Outline& outline, FigureList& drawn);
void add_heat_maps(const Outline& outline, FigureList& drawn);
void add_device_memory_figure(const Outline& outline, FigureList& drawn);
// Keeps the series and points that one figure can show, and says so in the caption.
inline constexpr std::size_t most_lines = 6;
void bound_series(Figure& figure, std::size_t most_series = most_lines);

Blocks recommended_table(const Outline& outline);
Blocks result_tables(const Outline& outline, bool with_details);
Blocks price_tables(const Outline& outline);

}  // namespace gpubench::report
