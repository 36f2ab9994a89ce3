#pragma once

#include "commands/session.hpp"
#include "measure/sweep/runner.hpp"

// What `run` and `reproduce` share.
namespace gpubench::commands {

// Keeps the points of the shard, which is Slurm's if the options have none.
void choose_shard(const Session& session, std::vector<sweep::Point>& points,
                  sweep::SweepOptions& options);
// Publishes each record that the points call for. It writes no file.
void list_points(const Session& session, std::span<const sweep::Point> points,
                 const sweep::SweepOptions& options);
// Tells of the progress and of each failure, and with `publishes` of each record.
std::vector<Record> measure_points(const Session& session, sweep::Runner& runner,
                                   std::span<const sweep::Point> points, bool publishes);

}  // namespace gpubench::commands
