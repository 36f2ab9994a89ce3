#include "cli/dry_run.hpp"

#include <filesystem>

#include "cli/terminal.hpp"
#include "commands/report/naming.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/files/json.hpp"
#include "measure/records/files/results.hpp"
#include "measure/sweep/forecast.hpp"

namespace gpubench::sweep {
namespace {

std::string json_line(const Record& wanted, bool done) {
  Json json{{"type", "point"}};
  add_params(json, *wanted.params);
  json["device"] = Json::parse(to_json(wanted.device));
  json["role"] = name_of(wanted.role);
  json["done"] = done;
  json["expected_seconds"] = done ? 0 : expected_seconds(wanted);
  return one_line(json) + "\n";
}

}  // namespace

void list_points(std::span<const Point> points, const SweepOptions& sweep_options, bool json) {
  EarlierRecords earlier;
  std::error_code ignored;
  if (sweep_options.output && std::filesystem::is_regular_file(*sweep_options.output, ignored)) {
    earlier.add(read_earlier_results(*sweep_options.output).records);
  }
  Outstanding all;
  Table table{{"memory", "device", "role", "expected", "parameters"}, "rllll"};
  for (const Point& point : points) {
    all += outstanding(point, earlier, sweep_options);
    for (const SweepDevice* device : point.devices) {
      const Record wanted = device->wanted(point.params);
      const bool done = sweep_options.settled(earlier, wanted) != nullptr;
      if (json) {
        print(json_line(wanted, done));
        continue;
      }
      table.rows.push_back({report::memory_cell(*point.params), short_id(wanted.device.id),
                            std::string(name_of(wanted.role)),
                            done ? "done" : roughly(expected_seconds(wanted)),
                            point.params->describe()});
    }
  }
  if (json) {
    say("note", all.describe());
  } else {
    show({std::move(table), Paragraph{all.describe()}});
  }
}

}  // namespace gpubench::sweep
