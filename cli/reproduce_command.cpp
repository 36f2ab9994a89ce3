#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/dry_run.hpp"
#include "cli/record_output.hpp"
#include "cli/study_devices.hpp"
#include "cli/study_folder.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "commands/report/run.hpp"
#include "commands/report/study.hpp"
#include "commands/study/json.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/sweep/forecast.hpp"
#include "measure/sweep/runner.hpp"

namespace gpubench {
namespace {

using reproduce::Folder;
using reproduce::StudyDevices;
using study::Study;

constexpr const char* hashes_part = "hashes";

std::vector<std::string> parts_of(const Study& study, const study::Resources& resources) {
  std::vector<std::string> parts;
  if (!study.printed_hashes.empty()) parts.emplace_back(hashes_part);
  for (const study::Stage& stage : study.stages(resources)) {
    if (std::ranges::count(parts, stage.part) == 0) parts.push_back(stage.part);
  }
  return parts;
}

double expected_seconds(const Study& study, const Arguments& arguments, Machine& machine) {
  StudyDevices devices(study, arguments, machine);
  sweep::Outstanding all;
  for (const sweep::Point& point : devices.points_of(study.stages(devices.resources()))) {
    all += sweep::outstanding(point, EarlierRecords(), {});
  }
  return all.seconds;
}

int list_studies(bool json) {
  Machine machine;
  Table table{.alignment = "lw"};
  for (const Study& study : study::studies()) {
    const double quick =
        expected_seconds(study, {.given = {{"--quick", {""}}}, .files = {}}, machine);
    const double full = expected_seconds(study, {}, machine);
    if (json) {
      print(study::to_json(study, quick, full) + "\n");
      continue;
    }
    std::string about =
        fmt::format("{}. {}. It takes {} here, or with --quick {}. Parts: {}.", study.title,
                    study.source, sweep::roughly(full), sweep::roughly(quick),
                    join(parts_of(study, StudyDevices(study, {}, machine).resources())));
    if (!study.programs.empty()) about += fmt::format(" --device names {}.", study.programs);
    table.rows.push_back({study.name, about});
  }
  show({table});
  return exit_done;
}

// Whether every record succeeded.
bool measure(const Study& study, StudyDevices& devices, std::span<const sweep::Point> points,
             const sweep::SweepOptions& sweep_options, const Folder& folder) {
  const std::unique_ptr<RecordFile> file = open_records(sweep_options.output);
  say_when_interrupted();
  sweep::Runner runner(sweep_options, file.get());
  say("note", fmt::format("{}: {}{}", study.name, runner.outstanding(points).describe(),
                          study.next_stages != nullptr && !devices.resources().quick
                              ? ", and then those that they lead to"
                              : ""));
  std::vector<Record> records = sweep::run_aloud(runner, points, false);
  // These are not dealt out: whichever shard ends last finds what they follow from.
  while (study.next_stages != nullptr) {
    const Results so_far = folder.results();
    const auto next =
        devices.points_of(study.next_stages(devices.resources(), study::Evidence(so_far.records)));
    if (next.empty()) break;
    std::ranges::move(sweep::run_aloud(runner, next, false), std::back_inserter(records));
  }
  for (const std::string& warning : report::warnings_of(records)) say("warning", warning);
  return std::ranges::none_of(records, &Record::failed);
}

// Whether every figure was drawn, and no failure stands among the records.
bool write_page(const Study& study, const Folder& folder, bool json) {
  // The shard that reads the records last must also be the last to write.
  const std::unique_ptr<RecordFile> file = open_records(folder.records_file());
  const FileLock alone = file->lock("page", FileLock::Mode::exclusive);
  const Results results = folder.results();
  const study::Evidence evidence(results.records, folder.hashes());
  const study::Findings findings = study.judge(evidence);
  const Document page = report::page_of(study, findings, evidence, results);
  const std::string claims = study::claims_json(study, findings);
  const std::string trouble = folder.write_pages(page, claims);

  for (const std::string& warning : page.warnings) say("warning", warning);
  print(json ? claims : to_text(report::summary_of(study, findings)));
  say("note", "the page is " + folder.page_file());
  if (!trouble.empty()) say("error", trouble);
  return trouble.empty() && !evidence.has_failure();
}

int reproduce_study(const Study& study, const Arguments& arguments) {
  const bool json = arguments.has("--json");
  const Folder folder(arguments.text("--output").value_or(study.name));
  if (arguments.has("--page-only")) {
    // It says why, if there are no records to make a page of.
    read_results({folder.records_file()});
    folder.claim_for(study);
    return write_page(study, folder, json) ? exit_done : exit_failed;
  }

  sweep::SweepOptions sweep_options = sweep::parse_sweep_options(arguments);
  sweep_options.output = folder.records_file();
  Machine machine;
  StudyDevices devices(study, arguments, machine);
  const std::vector<std::string> offered = parts_of(study, devices.resources());
  const std::vector<std::string> parts = arguments.all("--part");
  for (const std::string& part : parts) {
    if (std::ranges::count(offered, part) != 0) continue;
    throw UsageError("--part", part, "this form of the study has only " + join(offered));
  }
  std::vector<sweep::Point> points = devices.points_of(study.stages(devices.resources()));
  for (const std::string& note : devices.notes()) say("note", note);
  sweep::choose_shard(points, sweep_options);
  if (sweep_options.dry_run) {
    sweep::list_points(points, sweep_options, json);
    return exit_done;
  }

  folder.claim_for(study);
  const bool measured = measure(study, devices, points, sweep_options, folder);
  if (!study.printed_hashes.empty() &&
      (parts.empty() || std::ranges::count(parts, hashes_part) != 0) &&
      sweep_options.shard.value_or(sweep::Shard{}).index == 0 &&
      (sweep_options.force || folder.hashes().empty())) {
    folder.compute_hashes(study, *machine.open("cpu"));
  }
  const bool drawn = write_page(study, folder, json);
  return measured && drawn ? exit_done : exit_failed;
}

int reproduce_or_list(const Arguments& arguments) {
  if (arguments.files.size() > 1) {
    throw UsageError("reproduce", join(arguments.files, " "), "give one study at a time");
  }
  if (!arguments.files.empty())
    return reproduce_study(study::find_study(arguments.files.front()), arguments);
  for (const auto& [flag, values] : arguments.given) {
    if (flag != "--json") throw UsageError(flag + " needs a study; `reproduce` alone lists them");
  }
  return list_studies(arguments.has("--json"));
}

}  // namespace

Command reproduce_command() {
  std::vector<Flag> flags{
      {"--output", "DIR", "for the records, figures and page (default: the study's name)", false,
       "-o"},
      {"--quick", "", "fewer and smaller points, in under a minute"},
      {"--part", "NAME", "only this part of the study; may be repeated", true},
      {"--device", "ID",
       "a GPU, a model, or a program that the study compares with; may be repeated", true},
      {"--max-time", "TIME", "for each record, in place of the study's own"},
      {"--patience", "TIME", "for one hash of someone else's code, before it counts as hung"},
      {"--cards", "FILE", "add the cards of a JSON file to the catalogue", true},
      {"--page-only", "", "measure nothing, and judge the records that the folder has"},
      {"--json", "", "print the claims, or the list of studies, as JSON Lines"}};
  std::ranges::copy(sweep::sweep_flags(), std::back_inserter(flags));
  return {.name = "reproduce",
          .summary = "Run a published study again, and judge its claims; with no study, list them",
          .flags = flags,
          .files = "the study",
          .examples = {"reproduce tigerphs --quick -o tigerphs", "reproduce",
                       "reproduce lyra2-avx2 --device phs:./libLyra2-sse.so",
                       "reproduce parity --device all --dry-run"},
          .run = reproduce_or_list};
}

}  // namespace gpubench
