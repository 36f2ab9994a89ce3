#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/units.hpp"
#include "cuda/backend.hpp"
#include "eval/ceiling.hpp"
#include "eval/measure.hpp"
#include "eval/summary.hpp"
#include "eval/table.hpp"
#include "tools/command.hpp"
#include "tools/lineup.hpp"
#include "tools/parameter_flags.hpp"
#include "tools/record_file.hpp"
#include "tools/sweep.hpp"
#include "tools/terminal.hpp"

namespace gpubench {
namespace {

using eval::Role;

// One size that bandwidth bounds on a large GPU, and one that capacity does.
constexpr const char* default_sizes = "24MiB,192MiB";

eval::Options parse_options(const Arguments& arguments) {
  eval::Options options;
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
  options.seed = arguments.count("--seed", 0, unlimited).value_or(options.seed);
  options.kernel = arguments.text("--kernel").value_or("");
  return options;
}

std::optional<Role> parse_role(const Arguments& arguments) {
  const auto text = arguments.text("--role");
  if (!text) return {};
  for (const Role role : {Role::defender, Role::attacker}) {
    if (*text == eval::name_of(role)) return role;
  }
  throw UsageError("--role", *text, "must be defender or attacker; leave it out for both");
}

// CPUs and GPUs name their kernels differently, so --kernel goes to the attackers that have it.
void check_kernel(const std::string& kernel, Lineup& lineup) {
  std::vector<DevicePtr> attackers;
  for (const Entrant& entrant : lineup.entrants) {
    if (entrant.role != Role::attacker || !entrant.device) continue;
    attackers.push_back(entrant.device);
    if (has_kernel(*entrant.device, kernel)) continue;
    lineup.notes.push_back(fmt::format("{} has no kernel {}, so the tuner chooses its kernel",
                                       entrant.info.id, kernel));
  }
  require_kernel(attackers, kernel);
}

// An entrant, with what it keeps from one point of the sweep to the next.
class Station {
 public:
  Station(Entrant entrant, eval::Options options, const eval::Surroundings& surroundings)
      : entrant_(std::move(entrant)), options_(std::move(options)) {
    if (!entrant_.device) return;
    if (!has_kernel(*entrant_.device, options_.kernel)) options_.kernel.clear();
    measurer_.emplace(options_, surroundings);
    if (!entrant_.info.pci_address.empty()) {
      meter_ = cuda::open_power_meter(entrant_.info.pci_address);
    }
  }

  [[nodiscard]] std::string name() const {
    return fmt::format("{} as {}", entrant_.info.id, eval::name_of(entrant_.role));
  }

  // Stations that trust the same code share its answers, through `checkers`.
  eval::Record record(const ParamsPtr& params, std::map<std::string, eval::Checker>& checkers) {
    if (entrant_.card) return eval::model_record(*entrant_.card, params, options_);
    const DevicePtr trusted = Machine::checker_for(entrant_.info);
    eval::Checker& checker = checkers.try_emplace(trusted->info().id, trusted).first->second;
    return entrant_.role == Role::defender
               ? measurer_->defender(*entrant_.device, params, checker)
               : measurer_->attacker(*entrant_.device, params, checker, meter_.get());
  }

 private:
  Entrant entrant_;
  eval::Options options_;
  std::optional<eval::Measurer> measurer_;
  std::unique_ptr<PowerMeter> meter_;
};

void report_troubles(const eval::Record& record, const std::string& station) {
  const auto where = fmt::format("{} at {}", station, format_size(record.params->memory_bytes()));
  for (const auto& warning : record.warnings) say("warning", where + ": " + warning.message);
  if (record.failed()) say(eval::name_of(record.status), where + ": " + record.reason);
}

int run(const Arguments& given) {
  Arguments arguments = given;
  if (std::ranges::none_of(std::array{"--memory", "--mcost", "--preset", "--like"},
                           [&](const char* flag) { return given.has(flag); })) {
    arguments.given["--memory"] = {default_sizes};
  }
  const Sweep sweep = parse_sweep(arguments);
  const eval::Options options = parse_options(arguments);
  const bool json = arguments.has("--json");
  eval::Surroundings surroundings{.tunings = DiskCache::for_user("tunings")};
  if (arguments.has("--retune")) surroundings.tunings.ignore_entries();
  for (const auto& path : arguments.all("--cards")) surroundings.catalogue.add_file(path);

  Machine machine;
  Lineup lineup = choose_lineup(machine, surroundings.catalogue, arguments.all("--device"),
                                parse_role(arguments));
  if (arguments.has("--kernel")) check_kernel(options.kernel, lineup);
  std::optional<RecordFile> file;
  if (const auto path = arguments.text("--output")) file.emplace(*path);

  for (const auto& note : sweep.notes) say("note", note);
  for (const auto& note : lineup.notes) say("note", note);
  Progress progress;
  std::string place;
  surroundings.progress = [&](const std::string& step) { progress.show(place + ": " + step); };
  std::vector<Station> stations;
  for (const Entrant& entrant : lineup.entrants)
    stations.emplace_back(entrant, options, surroundings);

  bool failed = false;
  std::size_t started = 0;
  eval::Summary summary;
  for (const auto& params : sweep.points) {
    std::map<std::string, eval::Checker> checkers;
    std::vector<eval::Record> records;
    for (Station& station : stations) {
      place = fmt::format("[{}/{}] {}, {}", ++started, sweep.points.size() * stations.size(),
                          format_size(params->memory_bytes()), station.name());
      progress.show(place);
      const eval::Record& record = records.emplace_back(station.record(params, checkers));
      const std::string line = eval::to_json(record);
      if (file) file->append(line);
      if (json) print(line + "\n");
      report_troubles(record, station.name());
      failed = failed || record.failed();
    }
    const bool is_first = params == sweep.points.front();
    if (!json) print(is_first ? eval::format_table(records) : eval::format_blocks(records));
    summary.add(records);
  }
  if (!json) print(summary.format());
  return failed ? exit_failed : exit_done;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = parameter_flags(Offer::whole_hashes);
  flags.insert(flags.end(),
               {{"--device", "ID", "may be repeated (default: the CPU, and each GPU once)", true},
                {"--role", "ROLE", "only the defender, or only each attacker"},
                {"--cores", "N", "of the CPU to use (default: all)"},
                {"--max-time", "TIME", "for each record; one batch always completes (default 10s)"},
                {"--patience", "TIME", "for one hash of phs: or cmd:, before it counts as hung"},
                {"--kernel", "NAME", "an attacker's kernel, in place of the tuner's choice"},
                {"--batch", "N", "an attacker's hashes in flight, in place of the tuner's choice"},
                {"--device-memory", "SIZE", "the most memory that an attacker may use"},
                {"--retune", "", "tune afresh, and replace the remembered choices"},
                {"--cards", "FILE", "add the cards of a JSON file to the catalogue", true},
                {"--seed", "N", "of the inputs that are hashed (default 1)"},
                {"--output", "FILE", "append the records as JSON Lines", false, "-o"},
                {"--json", "", "print the records as JSON Lines, in place of the table"}});
  return {
      .name = "run",
      .summary = "Measure attackers against the defender; any parameter takes a list or a range",
      .flags = flags,
      .examples =
          {"run --memory 24MiB,384MiB --tcost 1 -o results.jsonl",
           "run --scheme lyra2,argon2id --memory 64MiB",
           "run --preset owasp --device cpu --device model:rtx4090",
           "run --like '$argon2id$v=19$m=65536,t=3,p=4$...'",
           "run --mcost 64 --device 'cmd:./Lyra2 {password} {salt} {outlen} {tcost} {mcost}'",
           "run --memory 1MiB..1GiB:x2 --device cpu --device model:rtx4090",
           "run --mcost 10..200:10 --sponge blake2b,blamka --device cuda:0 --json",
           "run --memory 192MiB --device cuda:0 --device-memory 24GiB --max-time 1min"},
      .run = run};
}

}  // namespace gpubench
