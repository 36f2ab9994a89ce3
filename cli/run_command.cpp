#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "cli/command.hpp"
#include "cli/dry_run.hpp"
#include "cli/grid.hpp"
#include "cli/kernel_flags.hpp"
#include "cli/parameter_flags.hpp"
#include "cli/record_output.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "commands/report/run.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/input/text.hpp"
#include "measure/devices/choice.hpp"
#include "measure/records/files/inventory.hpp"
#include "measure/records/files/results.hpp"
#include "measure/sweep/forecast.hpp"
#include "measure/sweep/runner.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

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
  Inventory inventory(Purpose::measuring);
  for (const std::string& path : arguments.all("--from")) {
    TextReader reader(path);
    inventory.read(reader);
    if (inventory.groups.size() > max_points) {
      throw UsageError("--from", path,
                       fmt::format("a sweep may have at most {} points", max_points));
    }
  }
  Sweep sweep{.points = {}, .notes = inventory.notes};
  for (const Inventory::Group& group : inventory.groups) {
    const ParamsPtr& params = group.params;
    if (!params) {
      sweep.notes.push_back(group.unmodelled + " is not modelled, and is left out");
    } else if (schemes.empty() || schemes.contains(params->scheme().name)) {
      sweep.points.push_back(params);
    }
  }
  if (sweep.points.empty() && schemes.empty())
    throw UsageError("--from has nothing that is modelled");
  if (sweep.points.empty()) {
    throw UsageError("--scheme", arguments.text("--scheme").value_or(""),
                     "--from has no such point");
  }
  return sweep;
}

bool needs_a_size(const Arguments& arguments) {
  if (is_any_given(arguments, {"--memory", "--mcost", "--preset", "--like"})) return false;
  return std::ranges::any_of(
      split(arguments.text("--scheme").value_or(schemes().front().name), ','),
      [](const std::string& name) { return find_scheme(name).has("mcost"); });
}

Sweep parse_points(Arguments arguments) {
  if (arguments.has("--from")) return points_from_files(arguments);
  if (needs_a_size(arguments)) arguments.given["--memory"] = {default_sizes};
  return parse_sweep(arguments);
}

std::optional<Role> parse_role(const Arguments& arguments) {
  const auto text = arguments.text("--role");
  if (!text) return {};
  for (const Role role : {Role::defender, Role::attacker}) {
    if (*text == name_of(role)) return role;
  }
  throw UsageError("--role", *text, "must be defender or attacker; leave it out for both");
}

// CPUs and GPUs name their kernels differently, so a name goes to the attackers that have it. Each
// takes a turn with each of its kernels, and the turns of different cards stay side by side.
void add_devices(const Arguments& arguments, DeviceChoice& choice, const Options& options,
                 const Environment& environment, std::deque<sweep::SweepDevice>& devices) {
  std::vector<DevicePtr> attackers;
  for (const ChosenDevice& chosen : choice.devices) {
    if (chosen.role == Role::attacker && chosen.device) attackers.push_back(chosen.device);
  }
  const std::vector<std::string> kernels = chosen_kernels(arguments, attackers);
  for (const std::string& skipped : options.skipped_kernels) {
    if (std::ranges::count(kernels, skipped) != 0)
      throw UsageError("--skip-kernel", skipped, "--kernel asks for that one");
    require_kernel(attackers, skipped, "--skip-kernel");
  }
  const EditedKernels edited = edit_kernels(arguments, attackers);

  std::multimap<std::size_t, std::pair<ChosenDevice, Options>> by_turn;
  for (const ChosenDevice& chosen : choice.devices) {
    Options own = options;
    if (std::ranges::count(edited.devices, chosen.device) != 0) {
      own.kernel_dir = *arguments.text("--kernel-dir");
      own.kernel_digest = edited.digest;
    }
    const bool attacks = chosen.role == Role::attacker && chosen.device;
    std::size_t turns = 0;
    for (const std::string& kernel : kernels) {
      if (!attacks || !has_kernel(*chosen.device, kernel)) continue;
      own.kernel = kernel;
      by_turn.emplace(turns++, std::pair(chosen, own));
    }
    if (turns != 0) continue;
    by_turn.emplace(0, std::pair(chosen, own));
    if (attacks && !kernels.empty()) {
      choice.notes.push_back(fmt::format("{} has no kernel {}, so the tuner chooses its kernel",
                                         chosen.info.id, join(kernels, " or ")));
    }
  }
  for (const auto& [turn, one] : by_turn) devices.emplace_back(one.first, one.second, environment);
}

int measure(std::span<const sweep::Point> points, const sweep::SweepOptions& options, bool json) {
  const std::unique_ptr<RecordFile> file = open_records(options.output);
  if (file) say_when_interrupted();
  sweep::Runner runner(options, file.get());
  const sweep::Outstanding left = runner.outstanding(points);
  if (left.settled != 0) {
    say("note", fmt::format("{} has {} records of this sweep, which --force would repeat; {}",
                            *options.output, left.settled, left.describe()));
  } else if (!file && !json && left.seconds > 120) {
    say("note", left.describe() +
                    "; the table comes at the end, and -o FILE would keep each as it is made");
  }
  const Results results{.records = sweep::run_aloud(runner, points, json)};
  for (const std::string& warning : report::warnings_of(results.records)) say("warning", warning);
  if (!json) show(report::run_blocks(results));
  return std::ranges::any_of(results.records, &Record::failed) ? exit_failed : exit_done;
}

int run_sweep(const Arguments& arguments) {
  const Sweep grid = parse_points(arguments);
  const Options options = sweep::parse_options(arguments);
  const sweep::SweepOptions sweep_options = sweep::parse_sweep_options(arguments);
  const Environment environment = sweep::parse_environment(arguments);

  Machine machine;
  DeviceChoice choice = choose_devices(machine, environment.catalogue, arguments.all("--device"),
                                       parse_role(arguments));
  std::deque<sweep::SweepDevice> devices;
  add_devices(arguments, choice, options, environment, devices);
  std::vector<sweep::SweepDevice*> everyone;
  for (sweep::SweepDevice& device : devices) everyone.push_back(&device);
  std::vector<sweep::Point> points;
  for (const ParamsPtr& params : grid.points) {
    points.push_back({params, everyone, sweep::nominal_seconds(params, options)});
  }

  for (const auto& note : grid.notes) say("note", note);
  for (const auto& note : choice.notes) say("note", note);
  sweep::choose_shard(points, sweep_options);
  if (!sweep_options.dry_run) return measure(points, sweep_options, arguments.has("--json"));
  sweep::list_points(points, sweep_options, arguments.has("--json"));
  return exit_done;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = parameter_flags(Offer::whole_hashes);
  flags.insert(
      flags.end(),
      {{"--from", "FILE",
        "take the parameter sets of records, a CSV or JSON plan, stored strings or a luksDump",
        true},
       {"--device", "ID",
        "may be repeated; `all` runs every GPU at once (default: the CPU, then each GPU)", true},
       {"--role", "ROLE", "only the defender, or only each attacker"},
       {"--cores", "N", "of the CPU to use (default: all)"},
       {"--max-time", "TIME", "for each record; one batch always completes (default 10s)"},
       {"--patience", "TIME", "for one hash of someone else's code, before it counts as hung"},
       {"--kernel", "NAMES",
        "an attacker's kernel, in place of the tuner's choice; a list runs each"},
       kernel_dir_flag,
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
  std::ranges::copy(sweep::sweep_flags(), std::back_inserter(flags));
  return {
      .name = "run",
      .summary = "Measure attackers against the defender; any parameter takes a list or a range",
      .flags = flags,
      .examples =
          {"run --memory 24MiB,384MiB --tcost 1 -o results.jsonl",
           "run --scheme lyra2,argon2id --memory 64MiB",
           "run --scheme pbkdf2-sha256 --tcost 10000..1000000:x10",
           "run --from server.jsonl --device all -o gpu.jsonl",
           "run --preset owasp --device cpu --device model:rtx4090",
           "run --like '$argon2id$v=19$m=65536,t=3,p=4$...'",
           "run --mcost 64 --device 'cmd:./Lyra2 {password} {salt} {outlen} {tcost} {mcost}'",
           "run --memory 1MiB..1GiB:x2 --device cpu --device model:rtx4090",
           "run --mcost 10..200:10 --sponge blake2b,blamka --device cuda:0 --json",
           "run --memory 6MiB --device cuda:0 --kernel four-lane,staggered --kernel-dir mine",
           "run --memory 192MiB --device cuda:0 --device-memory 24GiB --max-time 1min"},
      .run = run_sweep};
}

}  // namespace gpubench
