#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/units.hpp"
#include "eval/results.hpp"
#include "eval/summary.hpp"
#include "eval/table.hpp"
#include "tools/command.hpp"
#include "tools/grid.hpp"
#include "tools/lineup.hpp"
#include "tools/parameter_flags.hpp"
#include "tools/sweep/dry_run.hpp"
#include "tools/sweep/flags.hpp"
#include "tools/sweep/forecast.hpp"
#include "tools/sweep/runner.hpp"
#include "tools/terminal.hpp"

namespace gpubench {
namespace {

using eval::Role;

// One size that bandwidth bounds on a large GPU, and one that capacity does.
constexpr const char* default_sizes = "24MiB,192MiB";

bool is_any_given(const Arguments& arguments, std::initializer_list<const char*> flags) {
  return std::ranges::any_of(flags, [&](const char* flag) { return arguments.has(flag); });
}

Sweep points_from_files(const Arguments& arguments) {
  for (const Flag& flag : parameter_flags(Offer::whole_hashes)) {
    if (flag.name == "--scheme" || !arguments.has(flag.name)) continue;
    throw UsageError(flag.name, arguments.all(flag.name).front(),
                     "--from gives every parameter; leave out one of the two");
  }
  std::set<std::string> schemes;
  if (const auto text = arguments.text("--scheme")) {
    for (const std::string& name : split(*text, ',')) schemes.insert(find_scheme(name).name);
  }
  Sweep sweep;
  std::set<std::string> seen;
  for (const std::string& path : arguments.all("--from")) {
    const eval::Plan plan = eval::read_plan(path);
    std::ranges::copy(plan.notes, std::back_inserter(sweep.notes));
    for (const ParamsPtr& params : plan.points) {
      if (!schemes.empty() && !schemes.contains(params->scheme())) continue;
      if (seen.insert(params->describe()).second) sweep.points.push_back(params);
    }
    if (sweep.points.size() > max_points) {
      throw UsageError("--from", path,
                       fmt::format("a sweep may have at most {} points", max_points));
    }
  }
  if (sweep.points.empty()) {
    throw UsageError("--scheme", arguments.text("--scheme").value_or(""),
                     "--from has no such point");
  }
  return sweep;
}

Sweep parse_points(Arguments arguments) {
  if (arguments.has("--from")) return points_from_files(arguments);
  if (!is_any_given(arguments, {"--memory", "--mcost", "--preset", "--like"})) {
    arguments.given["--memory"] = {default_sizes};
  }
  return parse_sweep(arguments);
}

std::optional<Role> parse_role(const Arguments& arguments) {
  const auto text = arguments.text("--role");
  if (!text) return {};
  for (const Role role : {Role::defender, Role::attacker}) {
    if (*text == eval::name_of(role)) return role;
  }
  throw UsageError("--role", *text, "must be defender or attacker; leave it out for both");
}

// CPUs and GPUs name their kernels differently, so a name goes to the attackers that have it.
void check_kernels(const Arguments& arguments, Lineup& lineup) {
  const std::optional<std::string> kernel = arguments.text("--kernel");
  std::vector<DevicePtr> attackers;
  for (const Entrant& entrant : lineup.entrants) {
    if (entrant.role != Role::attacker || !entrant.device) continue;
    attackers.push_back(entrant.device);
    if (!kernel || has_kernel(*entrant.device, *kernel)) continue;
    lineup.notes.push_back(fmt::format("{} has no kernel {}, so the tuner chooses its kernel",
                                       entrant.info.id, *kernel));
  }
  if (kernel) require_kernel(attackers, *kernel);
  for (const std::string& skipped : arguments.all("--skip-kernel")) {
    if (skipped == kernel) throw UsageError("--skip-kernel", skipped, "--kernel asks for that one");
    require_kernel(attackers, skipped, "--skip-kernel");
  }
}

int measure(std::span<const sweep::Point> points, const sweep::Conduct& conduct, bool json) {
  sweep::Runner runner(conduct);
  if (const sweep::Outstanding left = runner.outstanding(points); left.settled != 0) {
    say("note", fmt::format("{} has {} records of this sweep, which --force would repeat; {}",
                            *conduct.output, left.settled, left.describe()));
  }
  sweep::Runner::Listener listener;
  eval::Summary summary;
  bool is_first = true;
  if (json) {
    listener.on_record = [](const eval::Record& record) { print(eval::to_json(record) + "\n"); };
  } else {
    listener.on_point = [&](const std::vector<eval::Record>& records) {
      print(std::exchange(is_first, false) ? eval::format_table(records)
                                           : eval::format_blocks(records));
      summary.add(records);
    };
  }
  runner.run(points, listener);
  print(summary.format());
  return runner.failed() ? exit_failed : exit_done;
}

int run(const Arguments& arguments) {
  const Sweep grid = parse_points(arguments);
  const eval::Options options = sweep::parse_options(arguments);
  const sweep::Conduct conduct = sweep::parse_conduct(arguments);
  const eval::Surroundings surroundings = sweep::parse_surroundings(arguments);

  Machine machine;
  Lineup lineup = choose_lineup(machine, surroundings.catalogue, arguments.all("--device"),
                                parse_role(arguments));
  check_kernels(arguments, lineup);
  std::deque<sweep::Station> stations;
  std::vector<sweep::Station*> everyone;
  for (const Entrant& entrant : lineup.entrants) {
    everyone.push_back(&stations.emplace_back(entrant, options, surroundings));
  }
  std::vector<sweep::Point> points;
  for (const ParamsPtr& params : grid.points) {
    points.push_back({params, everyone, sweep::nominal_seconds(params, options)});
  }

  for (const auto& note : grid.notes) say("note", note);
  for (const auto& note : lineup.notes) say("note", note);
  sweep::keep_shard(points, conduct);
  if (!conduct.dry_run) return measure(points, conduct, arguments.has("--json"));
  sweep::list_points(points, conduct, arguments.has("--json"));
  return exit_done;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = parameter_flags(Offer::whole_hashes);
  flags.insert(
      flags.end(),
      {{"--from", "FILE", "take the parameter sets of earlier records, or of a CSV or JSON plan",
        true},
       {"--device", "ID",
        "may be repeated; `all` runs every GPU at once (default: the CPU, then each GPU)", true},
       {"--role", "ROLE", "only the defender, or only each attacker"},
       {"--cores", "N", "of the CPU to use (default: all)"},
       {"--max-time", "TIME", "for each record; one batch always completes (default 10s)"},
       {"--patience", "TIME", "for one hash of phs: or cmd:, before it counts as hung"},
       {"--kernel", "NAME", "an attacker's kernel, in place of the tuner's choice"},
       {"--skip-kernel", "NAME", "a kernel that the tuner must not try; may be repeated", true},
       {"--batch", "N", "an attacker's hashes in flight, in place of the tuner's choice"},
       {"--group", "N", "threads in a work-group of a GPU kernel, in place of the tuner's choice"},
       {"--device-memory", "SIZE", "the most memory that an attacker may use"},
       {"--retune", "", "tune afresh, and replace the remembered choices"},
       {"--cards", "FILE", "add the cards of a JSON file to the catalogue", true},
       {"--seed", "N", "of the inputs that are hashed (default 1)"},
       {"--output", "FILE",
        "append the records as JSON Lines, and measure only those that it lacks", false, "-o"},
       {"--json", "", "print the records as JSON Lines, in place of the table"}});
  std::ranges::copy(sweep::conduct_flags(), std::back_inserter(flags));
  return {
      .name = "run",
      .summary = "Measure attackers against the defender; any parameter takes a list or a range",
      .flags = flags,
      .examples =
          {"run --memory 24MiB,384MiB --tcost 1 -o results.jsonl",
           "run --scheme lyra2,argon2id --memory 64MiB",
           "run --from server.jsonl --device all -o gpu.jsonl",
           "run --preset owasp --device cpu --device model:rtx4090",
           "run --like '$argon2id$v=19$m=65536,t=3,p=4$...'",
           "run --mcost 64 --device 'cmd:./Lyra2 {password} {salt} {outlen} {tcost} {mcost}'",
           "run --memory 1MiB..1GiB:x2 --device cpu --device model:rtx4090",
           "run --mcost 10..200:10 --sponge blake2b,blamka --device cuda:0 --json",
           "run --memory 192MiB --device cuda:0 --device-memory 24GiB --max-time 1min"},
      .run = run};
}

}  // namespace gpubench
