#include "tools/sweep/flags.hpp"

#include <set>

#include "core/host.hpp"
#include "core/units.hpp"

namespace gpubench::sweep {

std::vector<Flag> conduct_flags() {
  return {{"--force", "", "measure again what the output already has"},
          {"--shard", "I/N", "only this share of the points (default: that of a Slurm array task)"},
          {"--dry-run", "", "list the points, with memory and expected time, and measure nothing"}};
}

Conduct parse_conduct(const Arguments& arguments) {
  const auto shard = arguments.text("--shard");
  return {.output = arguments.text("--output"),
          .shard = shard ? parse_shard(*shard) : slurm_shard(),
          .force = arguments.has("--force"),
          .retune = arguments.has("--retune"),
          .dry_run = arguments.has("--dry-run")};
}

eval::Options parse_options(const Arguments& arguments, eval::Options options) {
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
  options.kernel = arguments.text("--kernel").value_or(options.kernel);
  // In order, since records are compared by them.
  const std::vector<std::string> given = arguments.all("--skip-kernel");
  const std::set<std::string> skipped(given.begin(), given.end());
  options.skipped_kernels.assign(skipped.begin(), skipped.end());
  return options;
}

eval::Surroundings parse_surroundings(const Arguments& arguments) {
  eval::Surroundings surroundings{.tunings = DiskCache::for_user("tunings")};
  if (arguments.has("--retune")) surroundings.tunings.ignore_entries();
  for (const auto& path : arguments.all("--cards")) surroundings.catalogue.add_file(path);
  return surroundings;
}

}  // namespace gpubench::sweep
