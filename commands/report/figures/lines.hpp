// Finds the sweeps in a join, whichever runs made it: the sets that differ in one parameter alone.
#pragma once

#include <string>
#include <vector>

#include "commands/report/sections.hpp"

namespace gpubench::report {

// A parameter that stays the same along a line.
struct Held {
  std::string key;
  std::string words;  // "sponge=blamka", "at 6 MiB"
  bool usual;         // it has its default
};

// Two or more sets that differ in `key` alone, and of which each has a rate.
struct Line {
  std::string key;
  std::vector<const ParameterSet*> sets;
  std::vector<Held> held;

  [[nodiscard]] const Params& params() const { return *sets.front()->params; }
};

// The lines of one figure: they differ in one more parameter.
using Panel = std::vector<Line>;

// The sets of each scheme.
std::vector<Family> by_scheme(const Join& join);

// The sets of each line along one parameter.
struct Sweeps {
  std::string key;
  std::vector<std::vector<const ParameterSet*>> lines;
};

// For each parameter along which the sets of one scheme have a line, in the scheme's order.
std::vector<Sweeps> sweeps_in(Family sets);

struct Panels {
  std::vector<Panel> chosen{};
  std::size_t lines_left_out = 0;
};

// Up to `most`, the longest lines first, and among those the nearest to the defaults. Lines are
// told apart by whichever key of `by` gives a panel the most of them.
Panels panels_of(const Sweeps& along, const std::vector<std::string>& by, std::size_t most);

}  // namespace gpubench::report
