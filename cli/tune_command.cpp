#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <set>

#include "cli/command.hpp"
#include "cli/record_output.hpp"
#include "cli/terminal.hpp"
#include "cli/tune_question.hpp"
#include "commands/advice/answer.hpp"
#include "commands/report/advice.hpp"
#include "commands/report/run.hpp"
#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "cpu/engine.hpp"
#include "cuda/backend.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/files/record_file.hpp"
#include "measure/records/files/results.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

DevicePtr open_defender(Machine& machine, const std::string& id) {
  const DevicePtr device = id.starts_with(model_prefix) ? nullptr : machine.open(id);
  if (device && (device->info().api == "native" || is_foreign(device->info()))) return device;
  throw UsageError("--device", id,
                   "only cpu, cpu:SET, lib:, worker:, phs: and cmd: can be the defender; name a "
                   "GPU with --against");
}

// The reference is too slow for every login, so our own code is checked on another instruction set,
// unless a library does the work on all of them.
DevicePtr quick_checker_for(const DeviceInfo& defender, const Scheme& scheme) {
  if (is_foreign(defender) || scheme.engine->library != nullptr)
    return Machine::checker_for(defender, scheme);
  std::vector<DevicePtr> cpus = Machine::cpus();
  std::erase_if(cpus, [&](const DevicePtr& cpu) { return cpu->info().driver == defender.driver; });
  return cpus.back();
}

std::string usual_attacker(Machine& machine) {
  for (const auto& views : machine.hardware()) {
    if (views.front()->info().kind == DeviceKind::gpu) return views.front()->info().id;
  }
  say("note", "no GPU was found, so the attacker is model:h100, a computed ceiling");
  return "model:h100";
}

advice::Attacker open_attacker(Machine& machine, const Catalogue& catalogue,
                               const std::string& id) try {
  if (id.starts_with(model_prefix))
    return {catalogue.find(id.substr(model_prefix.size())), catalogue};
  const DevicePtr device = machine.open(id);
  const std::string& address = device->info().pci_address;
  return {device, Machine::checker_for(device->info(), schemes().front()), catalogue,
          address.empty() ? nullptr : cuda::open_power_meter(address)};
} catch (const UsageError& error) {
  throw UsageError(replaced(error.message(keyed), keyed("device"), keyed("against")));
}

// All but the choices are run too briefly for their warnings to be news.
void say_doubts(std::vector<Record> records) {
  std::erase_if(records, [](const Record& record) {
    return record.advice && (record.advice->rank > 1 || !record.advice->kind.empty());
  });
  for (const std::string& warning : report::warnings_of(records)) say("warning", warning);
  std::set<std::string> said;
  for (const Record& record : records) {
    for (const std::string& note : record.notes) {
      if (said.insert(note).second) say("note", report::place_of(record) + ": " + note);
    }
  }
}

// The advice does not need a library that is missing here, but a wrong hash is always a failure.
bool spoils_advice(const Record& record) {
  const bool is_library = record.advice && record.advice->kind == Advice::library;
  return record.failed() && (!is_library || record.status == Status::mismatch);
}

int status_of(const advice::Answer& answer) {
  const auto spoils = [](const advice::AdvisedSet& entry) { return spoils_advice(entry.defender); };
  const bool is_spoilt = answer.missing != 0 || std::ranges::any_of(answer.refusals, spoils) ||
                         std::ranges::any_of(answer.libraries, spoils) ||
                         std::ranges::any_of(answer.compared, spoils);
  return answer.choices.empty() || is_spoilt ? exit_failed : exit_done;
}

int retell(const Arguments& arguments) {
  for (const auto& [flag, values] : arguments.given) {
    if (flag == "--from" || flag == "--against") continue;
    throw UsageError(flag +
                     " does not go with --from, which measures nothing and takes only --against");
  }
  const Results results = read_results(arguments.all("--from"));
  const advice::Answer answer =
      advice::gather(results.records, arguments.text("--against").value_or(""));
  for (const auto& warning : results.warnings) say("warning", warning);
  std::vector<Record> chosen;
  for (const advice::AdvisedSet& choice : answer.choices) chosen.push_back(choice.defender);
  say_doubts(chosen);
  show(report::answer_blocks(answer));
  return status_of(answer);
}

int tune(const Arguments& arguments) {
  if (arguments.has("--from")) return retell(arguments);
  Machine machine;
  const DevicePtr defender = open_defender(machine, arguments.text("--device").value_or("cpu"));
  std::vector<std::string> notes;
  const advice::Question question = parse_question(arguments, defender->info(), notes);
  advice::TestHost test_host{
      .defender = defender,
      .leads_with_libraries = !arguments.has("--device"),
      .checker_for = quick_checker_for,
      .open_library = [&](const std::string& id) { return machine.open(id); },
      .environment = {.tunings = DiskCache::for_user("tunings")},
      .visible_cores = host::visible_cores(),
      .has_whole_core = host::core_share() >= 1,
      .seed = arguments.count("--seed", 0, unlimited).value_or(1)};
  if (const auto text = arguments.text("--patience"))
    test_host.patience_seconds = parse_seconds("--patience", *text);
  for (const auto& path : arguments.all("--cards")) test_host.environment.catalogue.add_file(path);
  const auto against = arguments.text("--against");
  advice::Attacker attacker = open_attacker(machine, test_host.environment.catalogue,
                                            against ? *against : usual_attacker(machine));
  const std::unique_ptr<RecordFile> file = open_records(arguments.text("--output"));
  for (const auto& note : notes) say("note", note);

  Progress progress;
  test_host.environment.progress = [&](const std::string& step) { progress.show(step); };
  const std::vector<Record> records =
      advice::advise(question, test_host, attacker, [](double seconds) {
        say("note", fmt::format("this needs about {:.0f} s, which is more than --max-time",
                                std::ceil(seconds)));
      });
  std::vector<std::string> lines;
  for (const Record& record : records) lines.push_back(to_json(record));
  const std::string json = join(lines, "\n");
  // In one piece, so that a full disk takes none of it. The answer is printed even then.
  std::exception_ptr unsaved;
  try {
    if (file) file->append(json);
  } catch (const std::runtime_error&) {
    unsaved = std::current_exception();
  }

  for (const Record& record : records) {
    if (spoils_advice(record)) say_failure(record);
  }
  say_doubts(records);
  const advice::Answer answer = advice::gather(records);
  if (arguments.has("--json")) {
    print(json + "\n");
    for (const advice::AdvisedSet& entry : answer.refusals) {
      if (!entry.defender.failed()) say("note", report::explain_refusal(entry));
    }
    for (const advice::AdvisedSet& entry : answer.libraries) {
      if (!entry.fits()) say("note", report::explain_library(answer, entry));
    }
    if (answer.current) say("note", report::explain_current(answer));
    say("verdict", report::verdict(answer));
  } else {
    show(report::answer_blocks(answer));
  }
  if (unsaved) std::rethrow_exception(unsaved);
  return std::ranges::any_of(records, spoils_advice) ? exit_failed : status_of(answer);
}

}  // namespace

Command tune_command() {
  std::vector<Flag> flags = question_flags();
  flags.insert(
      flags.end(),
      {{"--against", "ID",
        "the attacker: a GPU or model:CARD (default: the GPU here, or model:h100)"},
       {"--device", "ID",
        "the defender: cpu, cpu:SET, lib:, worker:, phs: or cmd: (default: the fastest library)"},
       {"--max-time", "TIME",
        "for the whole run (default: about 200 hashes' time a scheme, 20s or more)"},
       {"--patience", "TIME", "for one hash of someone else's code, before it counts as hung"},
       {"--cards", "FILE", "add the cards of a JSON file to the catalogue", true},
       {"--seed", "N", "of the inputs and of the arrivals (default 1)"},
       {"--from", "FILE", "print the last answer in these records again; may be repeated", true},
       {"--output", "FILE", "append the records as JSON Lines", false, "-o"},
       {"--json", "", "print the records as JSON Lines, in place of the advice"}});
  return {.name = "tune",
          .summary = "Find the parameters that fit a login budget and cost an attacker most",
          .flags = flags,
          .examples =
              {"tune --latency 250ms --memory 256MiB --rate 40/s --cores 16 -o server.jsonl",
               "tune --latency 100ms --memory 64MiB --threads 1 --against model:rtx4090",
               "tune --latency 250ms --rate 10/s --cores 500m --min-memory 19MiB --current owasp",
               "tune --attacker-below 1000/s",
               "tune --latency 250ms --rate 40/s --like '$argon2id$v=19$m=65536,t=3,p=4$...'",
               "tune --from server.jsonl --from gpu.jsonl"},
          .run = tune};
}

}  // namespace gpubench
