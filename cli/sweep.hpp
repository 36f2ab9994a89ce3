#pragma once

#include <vector>

#include "cli/command.hpp"
#include "measure/measure.hpp"
#include "measure/sweep/runner.hpp"
#include "measure/sweep/schedule.hpp"

// What `run` and `reproduce` share.
namespace gpubench::sweep {

// --shard, --force and --dry-run.
std::vector<Flag> sweep_flags();
// Takes the shard from Slurm where the flag gives none.
SweepOptions parse_sweep_options(const Arguments& arguments);

// `options`, overridden by whichever of their flags are given.
Options parse_options(const Arguments& arguments, Options options = {});
Environment parse_environment(const Arguments& arguments);

// Keeps the points of the shard, if there is one, and says so.
void choose_shard(std::vector<Point>& points, const SweepOptions& options);
// Shows the progress and each failure, and with `json` prints each record.
std::vector<Record> run_aloud(Runner& runner, std::span<const Point> points, bool json);

}  // namespace gpubench::sweep
