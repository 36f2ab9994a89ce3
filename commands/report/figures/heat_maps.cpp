#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/report/naming.hpp"
#include "commands/report/sections.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

constexpr std::size_t most_cells_across = 24;

// Values for sets that differ in time cost and memory alone.
struct Grid {
  ParamsPtr params;
  std::set<double> tcosts;
  std::set<double> memories;
  std::map<std::pair<double, double>, double> cells;
};

auto nearest(const std::set<double>& values, double wanted) {
  const auto above = values.lower_bound(wanted);
  if (above == values.begin()) return above;
  const auto below = std::prev(above);
  return above == values.end() || wanted - *below <= *above - wanted ? below : above;
}

// For each scheme, its fullest grid that is larger than two by two and has three cells in four.
template <typename Value>
std::vector<Grid> fullest_grids(const Outline& outline, Value value,
                                std::set<std::string>& sparse) {
  std::map<std::string, Grid> grids;
  for (const Family family : outline.families) {
    const ParamsPtr& params = family.front().params;
    const std::optional<std::uint64_t> tcost = params->count("tcost");
    if (!tcost || !params->costly_bytes()) continue;
    Grid& grid = grids[grid_key(*params)];
    grid.params = params;
    for (const ParameterSet& set : family) {
      const std::optional<double> cell = value(set);
      if (!cell) continue;
      const std::uint64_t bytes = set.params->memory_bytes();
      const auto column = nearest(grid.memories, real(bytes));
      const bool is_shared = column != grid.memories.end() &&
                             is_same_size(static_cast<std::uint64_t>(*column), bytes) &&
                             !grid.cells.contains({real(*tcost), *column});
      const double memory = is_shared ? *column : real(bytes);
      grid.tcosts.insert(real(*tcost));
      grid.memories.insert(memory);
      grid.cells[{real(*tcost), memory}] = *cell;
    }
  }
  std::map<const Scheme*, Grid> fullest;
  for (auto& [key, grid] : grids) {
    const std::size_t places = grid.tcosts.size() * grid.memories.size();
    if (grid.tcosts.size() < 2 || grid.memories.size() < 2 || places <= 4) continue;
    if (4 * grid.cells.size() < 3 * places) {
      sparse.insert(family_label(*grid.params, "tcost"));
    } else if (Grid& best = fullest[&grid.params->scheme()];
               grid.cells.size() > best.cells.size()) {
      best = std::move(grid);
    }
  }
  std::vector<Grid> all;
  for (auto& [scheme, grid] : fullest) all.push_back(std::move(grid));
  return all;
}

Figure heat_figure(const Grid& grid, Figure figure, const Axis& scale) {
  HeatMap map{
      .scale = scale,
      .columns = thinned<double>({grid.memories.begin(), grid.memories.end()}, most_cells_across),
      .rows = thinned<double>({grid.tcosts.begin(), grid.tcosts.end()}, most_cells_across)};
  for (const double tcost : map.rows) {
    auto& row = map.cells.emplace_back();
    for (const double memory : map.columns) {
      const auto cell = grid.cells.find({tcost, memory});
      row.push_back(cell == grid.cells.end() ? std::nullopt : std::optional(cell->second));
    }
  }
  if (map.rows.size() < grid.tcosts.size() || map.columns.size() < grid.memories.size()) {
    figure.caption += fmt::format(" It shows {} × {} of a grid of {} × {}.", map.rows.size(),
                                  map.columns.size(), grid.tcosts.size(), grid.memories.size());
  }
  figure.title += ": " + family_label(*grid.params, "tcost");
  figure.x = {.label = "Memory for one hash of " + family_label(*grid.params, "tcost"),
              .unit = Unit::bytes};
  figure.y = {.label = "Time cost T"};
  figure.heat_map = std::move(map);
  return figure;
}

}  // namespace

void add_heat_maps(const Outline& outline, FigureList& drawn) {
  std::set<std::string> sparse;
  const auto add = [&](const auto& value, const Figure& blank, const Axis& scale) {
    for (std::size_t turn = 0; const Grid& grid : fullest_grids(outline, value, sparse)) {
      Figure& figure = drawn.figures.emplace_back(heat_figure(grid, blank, scale));
      if (turn++ > 0) figure.name += "-" + grid.params->scheme().name;
    }
  };
  if (!outline.attackers.empty()) {
    const std::size_t participant = outline.attackers.front();
    const Origin origin = origin_of(*outline.join.participants[participant].first);
    const std::string who =
        fmt::format("{} ({})", outline.label(participant),
                    origin == Origin::modelled ? "modelled ceiling" : name_of(origin));
    add(
        [&](const ParameterSet& set) {
          const Entry* entry = set.result_of(participant);
          return entry != nullptr ? std::optional(entry->rate()) : std::nullopt;
        },
        {.name = "heat-attacker",
         .title = "Guesses a second by T and memory",
         .caption = fmt::format("For {}. Paler is safer; a blank has no result.", who)},
        {.label = "Guesses a second, " + who, .unit = Unit::rate, .log = true});
  }
  if (const std::optional<std::size_t> participant = outline.join.defender) {
    const std::string who =
        fmt::format("{} ({})", outline.label(*participant),
                    name_of(origin_of(*outline.join.participants[*participant].first)));
    add([](const ParameterSet& set) { return set.login_seconds(); },
        {.name = "heat-defender",
         .title = "Login time by T and memory",
         .caption = fmt::format(
             "For {}. Cells of one shade cost a login the same; a blank has no result.", who)},
        {.label = "Time for one login, " + who, .unit = Unit::seconds, .log = true});
  }
  if (sparse.empty()) return;
  drawn.left_out.push_back(fmt::format(
      "A heat map needs a result for three in four of its sizes and time costs, which {} lacks.",
      listed({sparse.begin(), sparse.end()}, 4)));
}

}  // namespace gpubench::report
