#pragma once

#include <span>

#include "measure/sweep/schedule.hpp"

namespace gpubench::sweep {

// Prints each record that the points call for, as a table or as JSON Lines. It writes no file.
void list_points(std::span<const Point> points, const SweepOptions& sweep_options, bool json);

}  // namespace gpubench::sweep
