#include "commands/sweep.hpp"

#include <fmt/core.h>

#include "commands/report/naming.hpp"
#include "core/text.hpp"
#include "measure/records/files/json.hpp"
#include "measure/sweep/forecast.hpp"

namespace gpubench::commands {

void choose_shard(const Session& session, std::vector<sweep::Point>& points,
                  sweep::SweepOptions& options) {
  if (!options.shard) options.shard = sweep::slurm_shard();
  if (!options.shard) return;
  const std::size_t all = points.size();
  keep_shard(points, options);
  session.note(
      {fmt::format("shard {} has {} of the {} points", options.shard->name(), points.size(), all)});
}

void list_points(const Session& session, std::span<const sweep::Point> points,
                 const sweep::SweepOptions& options) {
  EarlierRecords earlier;
  earlier.add(read_earlier_results(options.output).records);
  sweep::Outstanding all;
  Table table{{"memory", "device", "role", "expected", "parameters"}, "rllll"};
  for (const sweep::Point& point : points) {
    all += outstanding(point, earlier, options);
    for (const sweep::SweepDevice* device : point.devices) {
      const Record wanted = device->wanted(point.params);
      const bool done = options.settled(earlier, wanted) != nullptr;
      const double seconds = done ? 0 : sweep::expected_seconds(wanted);
      table.rows.push_back({report::memory_cell(*point.params), short_id(wanted.device.id),
                            std::string(name_of(wanted.role)),
                            done ? "done" : sweep::roughly(seconds), point.params->describe()});
      if (!session.listener.data) continue;
      Json json{{"type", "point"}};
      add_params(json, *wanted.params);
      json.update({{"device", json_of(wanted.device)},
                   {"role", name_of(wanted.role)},
                   {"done", done},
                   {"expected_seconds", seconds}});
      session.publish(json);
    }
  }
  session.show({std::move(table), Paragraph{all.describe()}});
  if (!session.listener.page) session.note({all.describe()});
}

std::vector<Record> measure_points(const Session& session, sweep::Runner& runner,
                                   std::span<const sweep::Point> points, bool publishes) {
  const auto on_record = [&](const Record& record) {
    if (publishes && session.listener.data) session.listener.data(to_json(record) + "\n");
    session.tell_failure(record);
  };
  return runner.run(points, {on_record, session.environment.progress});
}

}  // namespace gpubench::commands
