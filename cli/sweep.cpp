#include "cli/sweep.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/record_output.hpp"
#include "cli/terminal.hpp"
#include "core/host.hpp"
#include "core/units.hpp"

namespace gpubench::sweep {

std::vector<Flag> sweep_flags() {
  return {{"--force", "", "measure again what the output already has"},
          {"--shard", "I/N", "only this share of the points (default: that of a Slurm array task)"},
          {"--dry-run", "", "list the points, with memory and expected time, and measure nothing"}};
}

SweepOptions parse_sweep_options(const Arguments& arguments) {
  const auto shard = arguments.text("--shard");
  return {.output = arguments.text("--output"),
          .shard = shard ? parse_shard(*shard) : slurm_shard(),
          .force = arguments.has("--force"),
          .retune = arguments.has("--retune"),
          .dry_run = arguments.has("--dry-run")};
}

Options parse_options(const Arguments& arguments, Options options) {
  if (const auto text = arguments.text("--max-time")) {
    options.max_seconds = parse_seconds("--max-time", *text);
  }
  if (const auto text = arguments.text("--device-memory")) {
    options.memory_cap = parse_size("--device-memory", *text);
  }
  if (const auto text = arguments.text("--patience")) {
    options.patience_seconds = parse_seconds("--patience", *text);
  }
  options.cores = arguments.count("--cores", 1, host::cores()).value_or(options.cores);
  options.batch = arguments.count("--batch", 1, max_u32).value_or(options.batch);
  options.group = arguments.count("--group", 1, 1024).value_or(options.group);
  options.seed = arguments.count("--seed", 0, unlimited).value_or(options.seed);
  // In order, since records are compared by them.
  const std::vector<std::string> given = arguments.all("--skip-kernel");
  const std::set<std::string> skipped(given.begin(), given.end());
  options.skipped_kernels.assign(skipped.begin(), skipped.end());
  return options;
}

Environment parse_environment(const Arguments& arguments) {
  Environment environment{.tunings = DiskCache::for_user("tunings")};
  if (arguments.has("--retune")) environment.tunings.ignore_entries();
  for (const auto& path : arguments.all("--cards")) environment.catalogue.add_file(path);
  return environment;
}

void choose_shard(std::vector<Point>& points, const SweepOptions& options) {
  if (!options.shard) return;
  const std::size_t all = points.size();
  keep_shard(points, options);
  say("note",
      fmt::format("shard {} has {} of the {} points", options.shard->name(), points.size(), all));
}

std::vector<Record> run_aloud(Runner& runner, std::span<const Point> points, bool json) {
  Progress progress;
  return runner.run(points, {.on_record =
                                 [&](const Record& record) {
                                   if (json) print(to_json(record) + "\n");
                                   say_failure(record);
                                 },
                             .on_progress = [&](const std::string& step) { progress.show(step); }});
}

}  // namespace gpubench::sweep
