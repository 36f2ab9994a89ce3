#include <fmt/core.h>

#include <charconv>
#include <future>

#include "commands/options.hpp"
#include "commands/pages.hpp"
#include "commands/report/comparison.hpp"
#include "measure/records/files/json.hpp"

namespace gpubench::commands {
namespace {

double parse_limit(std::string_view subject, std::string_view text) {
  double limit = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), limit, std::chars_format::fixed);
  if (error == std::errc{} && end == text.end() && limit > 0 && limit <= 10) return limit;
  throw UsageError(subject, text,
                   "must be the new rate over the old, above 0 and at most 10, such as 0.9");
}

Names faults_under(double limit, const Comparison& comparison) {
  std::size_t judged = 0;
  std::size_t below = 0;
  auto failed =
      static_cast<std::size_t>(std::ranges::count_if(comparison.only_after, &Record::failed));
  for (const ComparedPoint& point : comparison.points) {
    if (point.change == Change::lost || point.after->failed()) ++failed;
    if (point.ratio) ++judged;
    if (point.ratio && *point.ratio < limit) ++below;
  }
  Names faults;
  const auto add = [&](std::size_t count, const std::string& what) {
    if (count != 0) faults.push_back(fmt::format("at {}, {}", counted(count, "point"), what));
  };
  add(below, fmt::format("the new run is under {} of the old rate", limit));
  add(failed, "the new run has no rate, an error or a wrong hash");
  add(comparison.unjudged(),
      "a record has no pair, or more than one that it could have, and so is not judged");
  if (judged == 0) faults.emplace_back("no point has a rate in both runs");
  return faults;
}

}  // namespace

CompareResult compare(Session& session, const CompareRequest& request) {
  if (request.files.size() != 2)
    throw UsageError("compare needs two files of records: the old run's, and then the new run's");
  const PageOutput output(request);
  const std::string& old_name = request.files[0];
  const std::string& new_name = request.files[1];
  const auto read = [](const std::string& path) {
    return std::make_shared<const Results>(read_results({path}));
  };
  // Reading is nearly all of the work.
  auto reading = std::async(std::launch::async, read, new_name);
  CompareResult result{{}, read(old_name), reading.get()};
  session.note(result.before->warnings, "warning");
  session.note(result.after->warnings, "warning");
  const Comparison& comparison = result.comparison =
      compare_runs(result.before->records, result.after->records);
  if (comparison.points.empty()) {
    throw UsageError(fmt::format(
        "{0} and {1} have no point in common: none has the same parameters and role on a matching "
        "device in both; run {2} {0} measures its parameters again",
        printable(old_name), printable(new_name), keyed("from")));
  }
  const bool is_drawn = output.write(
      session, [&](bool) { return report::comparison_page(comparison, old_name, new_name); },
      [&](report::RowFormat format) { return report::comparison_rows(comparison, format); });
  const Names faults =
      request.fail_below > 0 ? faults_under(request.fail_below, comparison) : Names{};
  session.note(faults, "error");
  session.publish({{"type", "totals"},
                   {"points", comparison.points.size()},
                   {"passed", request.fail_below > 0 ? Json(faults.empty()) : Json()},
                   {"faults", faults}});
  result.passed = is_drawn && faults.empty();
  return result;
}

Command compare_command(Session& session) {
  Command command{"compare",
                  "Set two runs side by side, point by point",
                  {"compare old.jsonl new.jsonl",
                   "compare old.jsonl new.jsonl --fail-below 0.9 -o compare.html"},
                  "the old run's records, then the new run's"};
  CompareRequest& request = command.calls(compare, session);
  command.add_page(request);
  command.add("fail_below", "RATIO",
              "fail unless every old point has a new rate of at least this share of its own",
              request.fail_below, parse_limit);
  return command;
}

}  // namespace gpubench::commands
