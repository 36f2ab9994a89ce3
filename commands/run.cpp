#include <fmt/core.h>

#include <deque>

#include "commands/kernel_files.hpp"
#include "commands/options.hpp"
#include "commands/report/run.hpp"
#include "commands/sweep.hpp"
#include "formats/input/text.hpp"
#include "measure/records/rounds.hpp"
#include "measure/sweep/forecast.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

// One size that bandwidth bounds on a large GPU, and one that capacity does.
constexpr const char* default_sizes = "24MiB,192MiB";

Sweep points_from_files(const RunRequest& request) {
  const Grid& grid = request.parameters;
  if (const std::string key = grid.any_key(); !key.empty() && key != "scheme")
    throw UsageError(fmt::format("{}: {} gives every parameter; leave out one of the two",
                                 keyed(key), keyed("from")));
  std::set<std::string> schemes;
  for (const std::string& name : grid.schemes) schemes.insert(find_scheme(name).name);
  Inventory inventory(Purpose::measuring);
  for (const std::string& path : request.from) {
    TextReader reader(path);
    inventory.read(reader);
    if (inventory.groups.size() > max_points) {
      throw UsageError(keyed("from"), path,
                       fmt::format("a sweep may have at most {} points", max_points));
    }
  }
  Sweep sweep{.points = {}, .notes = inventory.notes};
  for (const StoredSet& group : inventory.groups) {
    const ParamsPtr& params = group.params;
    if (!params) {
      sweep.notes.push_back(group.unmodelled + " is not modelled, and is left out");
    } else if (schemes.empty() || schemes.contains(params->scheme().name)) {
      sweep.points.push_back(params);
    }
  }
  if (!sweep.points.empty()) return sweep;
  if (schemes.empty()) throw UsageError(keyed("from") + " has nothing that is modelled");
  throw UsageError(keyed("scheme"), join(grid.schemes, ","), keyed("from") + " has no such point");
}

Grid with_a_size(Grid grid) {
  const auto is_size = [](const Grid::Axis& axis) {
    return axis.key == "memory" || axis.key == "mcost";
  };
  const auto has_size = [](const std::string& name) { return find_scheme(name).has("mcost"); };
  if (grid.presets.empty() && grid.like.empty() && std::ranges::none_of(grid.axes, is_size) &&
      (grid.schemes.empty() || std::ranges::any_of(grid.schemes, has_size)))
    grid.axes.insert(grid.axes.begin(), {"memory", split(default_sizes, ',')});
  return grid;
}

Role parse_role(std::string_view subject, std::string_view text) {
  for (const Role role : {Role::defender, Role::attacker}) {
    if (text == name_of(role)) return role;
  }
  throw UsageError(subject, text, "must be defender or attacker; leave it out for both");
}

// CPUs and GPUs name their kernels differently, so a name goes to the attackers that have it. Each
// takes a turn with each of its kernels, and the turns of different cards stay side by side.
std::deque<sweep::SweepDevice> turns_of(const Session& session, const RunRequest& request,
                                        DeviceChoice& choice) {
  std::vector<DevicePtr> attackers;
  for (const ChosenDevice& chosen : choice.devices) {
    if (chosen.role == Role::attacker && chosen.device) attackers.push_back(chosen.device);
  }
  const Names& kernels = request.kernels;
  require_kernels(attackers, kernels);
  // In order, since records are compared by them.
  const std::set<std::string> skipped(request.options.skipped_kernels.begin(),
                                      request.options.skipped_kernels.end());
  for (const std::string& kernel : kernels) {
    if (skipped.contains(kernel))
      throw UsageError(keyed("skip_kernel"), kernel, keyed("kernel") + " asks for that one");
  }
  require_kernels(attackers, request.options.skipped_kernels, "skip_kernel");
  const EditedKernels edited = edit_kernels(session, request.options.kernel_dir, attackers);

  std::multimap<std::size_t, std::pair<ChosenDevice, Options>> by_turn;
  for (const ChosenDevice& chosen : choice.devices) {
    Options own = request.options;
    own.skipped_kernels.assign(skipped.begin(), skipped.end());
    own.kernel_digest = edited.digest;
    own.round = request.rounds > 1 && chosen.device ? 1 : 0;
    if (std::ranges::count(edited.devices, chosen.device) == 0)
      own.kernel_dir = own.kernel_digest = "";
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
  Environment environment = session.environment;
  if (request.sweep.retune) environment.tunings.ignore_entries();
  std::deque<sweep::SweepDevice> turns;
  for (const auto& [turn, one] : by_turn) turns.emplace_back(one.first, one.second, environment);
  return turns;
}

// The whole grid again for each later round, so that a slow spell meets one round and not one
// point. A model gives the same every time, and stays in the first.
void add_rounds(const Session& session, std::uint64_t rounds, std::deque<sweep::SweepDevice>& turns,
                std::vector<sweep::Point>& points) {
  const std::size_t devices = turns.size();
  const std::size_t grid = points.size();
  if (rounds * grid > max_points)
    throw UsageError(keyed("repeat"), std::to_string(rounds),
                     fmt::format("a sweep may have at most {} points", max_points));
  for (std::uint64_t round = 2; round <= rounds; ++round) {
    std::vector<sweep::SweepDevice*> measured;
    for (std::size_t at = 0; at < devices; ++at) {
      Options options = turns[at].options();
      options.round = round;
      if (turns[at].chosen().device)
        measured.push_back(&turns.emplace_back(turns[at].chosen(), options, session.environment));
    }
    for (std::size_t at = 0; at < grid && !measured.empty(); ++at)
      points.push_back({points[at].params, measured, points[at].nominal_seconds});
  }
}

RunResult measure_sweep(const Session& session, std::span<const sweep::Point> points,
                        const sweep::SweepOptions& options) {
  const std::unique_ptr<RecordFile> file = session.open_records(options.output, true);
  sweep::Runner runner(options, file.get());
  const sweep::Outstanding left = runner.outstanding(points);
  if (left.settled != 0) {
    session.note(
        {fmt::format("{} has {} records of this sweep, which {} would repeat; {}",
                     printable(options.output), left.settled, keyed("force"), left.describe())});
  } else if (!file && session.listener.page && left.seconds > 120) {
    session.note(
        {fmt::format("{}; the table comes at the end, and {} would keep each as it is made",
                     left.describe(), keyed("output"))});
  }
  std::vector<Record> records = measure_points(session, runner, points, true);
  session.note(report::warnings_of(records), "warning");
  if (session.listener.page) {
    Results results{.records = records};
    merge_rounds(results.records);
    session.show(report::run_blocks(results));
  }
  return {{std::ranges::none_of(records, &Record::failed)}, std::move(records)};
}

}  // namespace

RunResult run(Session& session, const RunRequest& request) {
  const Sweep grid =
      request.from.empty() ? sweep_of(with_a_size(request.parameters)) : points_from_files(request);
  DeviceChoice choice =
      choose_devices(session.machine, session.environment.catalogue, request.devices, request.role);
  std::deque<sweep::SweepDevice> turns = turns_of(session, request, choice);
  std::vector<sweep::SweepDevice*> everyone;
  for (sweep::SweepDevice& device : turns) everyone.push_back(&device);
  std::vector<sweep::Point> points;
  for (const ParamsPtr& params : grid.points)
    points.push_back({params, everyone, sweep::nominal_seconds(params, request.options)});

  session.note(grid.notes);
  session.note(choice.notes);
  sweep::SweepOptions options = request.sweep;
  choose_shard(session, points, options);
  add_rounds(session, request.rounds, turns, points);
  if (!options.dry_run) return measure_sweep(session, points, options);
  list_points(session, points, options);
  return {};
}

Command run_command(Session& session) {
  Command command{
      "run",
      "Measure attackers against the defender; any parameter takes a list or a range",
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
       "run --memory 192MiB --device cuda:0 --device-memory 24GiB --max-time 1min"}};
  RunRequest& request = command.calls(run, session);
  Options& options = request.options;
  command.add_parameters(request.parameters, Command::Offer::sweep);
  command.add(
      "from", "FILE",
      "take the parameter sets of records, a CSV or JSON plan, stored strings or a luksDump",
      request.from);
  command.add("device", "ID",
              "`all` runs every GPU at once, and model:all models every card (default: the CPU, "
              "then each GPU)",
              request.devices);
  command.add("role", "ROLE", "only the defender, or only each attacker", request.role, parse_role);
  command.add_count("cores", "of the CPU to use (default: all)", options.cores, 1,
                    session.environment.host_cores);
  command.add("max_time", "TIME", "for each record; one batch always completes (default 10s)",
              options.max_seconds, parse_seconds);
  command.add_count("repeat",
                    "measure the whole grid so many times over, and give the spread between them",
                    request.rounds, 1, 1000);
  command.add_patience(options.patience_seconds);
  command.add("kernel", "NAMES",
              "an attacker's kernel, in place of the tuner's choice; a list runs each",
              request.kernels, Takes::list);
  command.add_kernel_dir(options.kernel_dir);
  command.add("skip_kernel", "NAME", "a kernel that the tuner must not try",
              options.skipped_kernels);
  command.add_count("batch", "an attacker's hashes in flight, in place of the tuner's choice",
                    options.batch, 1, max_u32);
  command.add_count("group",
                    "threads in a work-group of a GPU kernel, in place of the tuner's choice",
                    options.group, 1, 1024);
  command.add("device_memory", "SIZE", "the most memory that an attacker may use",
              options.memory_cap, parse_size);
  command.add("retune", "tune afresh, and replace the remembered choices", request.sweep.retune);
  command.add_cards(session);
  command.add_count("seed", "of the inputs that are hashed (default 1)", options.seed, 0,
                    unlimited);
  command.add("output", "FILE",
              "append the records as JSON Lines, and measure only those that it lacks",
              request.sweep.output);
  command.add_sweep(request.sweep);
  return command;
}

}  // namespace gpubench::commands
