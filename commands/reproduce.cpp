#include <fmt/core.h>

#include "commands/options.hpp"
#include "commands/report/run.hpp"
#include "commands/report/study.hpp"
#include "commands/study_devices.hpp"
#include "commands/study_folder.hpp"
#include "commands/sweep.hpp"
#include "measure/records/files/json.hpp"
#include "measure/sweep/forecast.hpp"

namespace gpubench::commands {
namespace {

using study::Study;

constexpr const char* hashes_part = "hashes";

std::vector<std::string> parts_of(const Study& study, const study::Resources& resources) {
  std::vector<std::string> parts;
  if (!study.printed_hashes.empty()) parts.emplace_back(hashes_part);
  for (const study::Stage& stage : study.stages(resources)) {
    if (std::ranges::count(parts, stage.part) == 0) parts.push_back(stage.part);
  }
  if (study.memories != nullptr) parts.emplace_back(study::dieharder_part);
  return parts;
}

double study_seconds(Session& session, const Study& study, bool quick) {
  StudyDevices players(session, study, {.quick = quick});
  sweep::Outstanding all;
  for (const sweep::Point& point : players.points_of(study.stages(players.resources())))
    all += sweep::outstanding(point, EarlierRecords(), {});
  return all.seconds;
}

void list_studies(Session& session) {
  Table table{.alignment = "lw"};
  for (const Study& study : study::studies()) {
    const double quick = study_seconds(session, study, true);
    const double full = study_seconds(session, study, false);
    session.publish({{"type", "study"},
                     {"study", study.name},
                     {"title", study.title},
                     {"source", study.source},
                     {"quick_seconds", quick},
                     {"full_seconds", full}});
    std::string about =
        fmt::format("{}. {}. It takes {} here, or with --quick {}. Parts: {}.", study.title,
                    study.source, sweep::roughly(full), sweep::roughly(quick),
                    join(parts_of(study, StudyDevices(session, study, {}).resources())));
    if (!study.programs.empty()) about += fmt::format(" --device names {}.", study.programs);
    table.rows.push_back({study.name, about});
  }
  session.show({table});
}

// Whether every record succeeded.
bool measure_study(const Session& session, const Study& study, StudyDevices& players,
                   std::span<const sweep::Point> points, const sweep::SweepOptions& options,
                   const Folder& folder) {
  const std::unique_ptr<RecordFile> file = session.open_records(options.output, true);
  sweep::Runner runner(options, file.get());
  const bool leads_on = study.next_stages != nullptr && !players.resources().quick;
  if (!points.empty())
    session.note({fmt::format("{}: {}{}", study.name, runner.outstanding(points).describe(),
                              leads_on ? ", and then those that they lead to" : "")});
  std::vector<Record> records = measure_points(session, runner, points, false);
  // These are not dealt out: whichever shard ends last finds what they follow from.
  while (study.next_stages != nullptr) {
    const Results so_far = folder.results();
    const auto next =
        players.points_of(study.next_stages(players.resources(), study::Evidence(so_far.records)));
    if (next.empty()) break;
    std::ranges::move(measure_points(session, runner, next, false), std::back_inserter(records));
  }
  session.note(report::warnings_of(records), "warning");
  return std::ranges::none_of(records, &Record::failed);
}

std::string claims_json(const Study& study, const study::Findings& findings) {
  std::string lines;
  for (const study::Claim& claim : findings.claims) {
    const bool is_tested = claim.verdict != study::Verdict::untested;
    lines += one_line({{"type", "claim"},
                       {"study", study.name},
                       {"claim", claim.text},
                       {"published", claim.published},
                       {"ours", if_set(claim.ours)},
                       {"verdict", is_tested ? name_of(claim.verdict) : "untested"},
                       {"why", claim.why}});
    lines += '\n';
  }
  return lines;
}

// It passes if every figure was drawn, and no failure stands among the records.
ReproduceResult write_page(const Session& session, const Study& study, const Folder& folder) {
  // The shard that reads the records last must also be the last to write.
  const std::unique_ptr<RecordFile> file = session.open_records(folder.records_file());
  const FileLock alone = file->lock("page", FileLock::Mode::exclusive);
  const Results results = folder.results();
  const study::Evidence evidence(results.records, folder.hashes(), folder.randomness_tests());
  const study::Findings findings = study.judge(evidence);
  const Document page = report::page_of(study, findings, evidence, results);
  const std::string claims = claims_json(study, findings);
  const std::string trouble = folder.write_pages(page, claims);

  session.note(page.warnings, "warning");
  if (session.listener.data) session.listener.data(claims);
  if (session.listener.page) session.listener.page(report::summary_of(study, findings));
  session.note({"the page is " + printable(folder.page_file())});
  if (!trouble.empty()) session.note({trouble}, "error");
  return {{trouble.empty() && !evidence.has_failure()}, findings.claims};
}

}  // namespace

ReproduceResult reproduce(Session& session, const ReproduceRequest& request) {
  if (request.studies.size() > 1)
    throw UsageError("reproduce", join(request.studies, " "), "give one study at a time");
  if (request.studies.empty()) {
    list_studies(session);
    return {};
  }
  const Study& study = study::find_study(request.studies.front());
  sweep::SweepOptions options = request.sweep;
  const Folder folder(options.output.empty() ? study.name : options.output);
  options.output = folder.records_file();
  if (request.page_only) {
    // It says why, if there are no records to make a page of.
    read_results({options.output});
    folder.claim_for(study);
    return write_page(session, study, folder);
  }

  StudyDevices players(session, study, request);
  const Names offered = parts_of(study, players.resources());
  for (const std::string& part : request.parts) {
    if (std::ranges::count(offered, part) == 0)
      throw UsageError(keyed("part"), part, "this form of the study has only " + join(offered));
  }
  std::vector<sweep::Point> points = players.points_of(study.stages(players.resources()));
  session.note(players.notes());
  choose_shard(session, points, options);
  if (options.dry_run) {
    list_points(session, points, options);
    return {};
  }

  folder.claim_for(study);
  const bool measured = measure_study(session, study, players, points, options, folder);
  if (!study.printed_hashes.empty() &&
      (request.parts.empty() || std::ranges::count(request.parts, hashes_part) != 0) &&
      options.shard.value_or(sweep::Shard{}).index == 0 &&
      (options.force || folder.hashes().empty())) {
    folder.compute_hashes(study, *session.machine.open("cpu"));
  }
  if (std::ranges::count(request.parts, study::dieharder_part) != 0 &&
      options.shard.value_or(sweep::Shard{}).index == 0) {
    std::vector<study::RandomnessTest> tests;
    for (const ParamsPtr& params : study.memories())
      std::ranges::move(study::run_dieharder(params, request.quick, session.environment.progress),
                        std::back_inserter(tests));
    folder.save(tests);
  }
  ReproduceResult result = write_page(session, study, folder);
  result.passed = result.passed && measured;
  return result;
}

Command reproduce_command(Session& session) {
  Command command{"reproduce",
                  "Run a published study again, and judge its claims; with no study, list them",
                  {"reproduce tigerphs --quick -o tigerphs", "reproduce",
                   "reproduce lyra2-avx2 --device phs:./libLyra2-sse.so",
                   "reproduce parity --device all --dry-run"},
                  "the study"};
  ReproduceRequest& request = command.calls(reproduce, session);
  command.files = &request.studies;
  command.add("output", "DIR", "for the records, figures and page (default: the study's name)",
              request.sweep.output);
  command.add("quick", "fewer and smaller points, in under a minute", request.quick);
  command.add("part", "NAME", "only this part of the study", request.parts);
  command.add("device", "ID", "a GPU, a model, or a program that the study compares with",
              request.devices);
  command.add("max_time", "TIME", "for each record, in place of the study's own",
              request.max_seconds, parse_seconds);
  command.add_patience(request.patience_seconds);
  command.add_cards(session);
  command.add("page_only", "measure nothing, and judge the records that the folder has",
              request.page_only);
  command.add_sweep(request.sweep);
  command.check_keys = [&](const Arguments& given) {
    if (request.studies.empty() && !given.empty())
      throw UsageError(keyed(given.begin()->first) +
                       " needs a study; `reproduce` alone lists them");
  };
  return command;
}

}  // namespace gpubench::commands
