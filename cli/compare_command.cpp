#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <future>

#include "cli/page_output.hpp"
#include "cli/terminal.hpp"
#include "commands/report/comparison.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench {
namespace {

double parse_limit(const std::string& text) {
  double limit = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), limit, std::chars_format::fixed);
  if (error == std::errc{} && end == text.data() + text.size() && limit > 0 && limit <= 10)
    return limit;
  throw UsageError("--fail-below", text,
                   "must be the new rate over the old, above 0 and at most 10, such as 0.9");
}

int status_under(double limit, const Comparison& comparison) {
  std::size_t judged = 0;
  std::size_t below = 0;
  auto failed =
      static_cast<std::size_t>(std::ranges::count_if(comparison.only_after, &Record::failed));
  for (const ComparedPoint& point : comparison.points) {
    if (point.change == Change::lost || point.after->failed()) ++failed;
    if (point.ratio) ++judged;
    if (point.ratio && *point.ratio < limit) ++below;
  }
  const std::size_t unjudged = comparison.unjudged();
  const auto tell = [](std::size_t count, const std::string& what) {
    if (count != 0) say("error", fmt::format("at {}, {}", counted(count, "point"), what));
  };
  tell(below, fmt::format("the new run is under {} of the old rate", limit));
  tell(failed, "the new run has no rate, an error or a wrong hash");
  tell(unjudged, "a record has no pair, or more than one that it could have, and so is not judged");
  if (judged == 0) say("error", "no point has a rate in both runs");
  return judged != 0 && below + failed + unjudged == 0 ? exit_done : exit_failed;
}

int compare_files(const Arguments& arguments) {
  if (arguments.files.size() != 2)
    throw UsageError("compare needs two files of records, as in compare old.jsonl new.jsonl");
  const auto text = arguments.text("--fail-below");
  const double limit = text ? parse_limit(*text) : 0;
  const PageOutput output(arguments);
  const std::string& old_name = arguments.files[0];
  const std::string& new_name = arguments.files[1];
  // Reading is nearly all of the work.
  auto reading = std::async(std::launch::async, [&] { return read_results({new_name}); });
  const Results before = read_results({old_name});
  const Results after = reading.get();
  for (const Results* results : {&before, &after}) {
    for (const std::string& warning : results->warnings) say("warning", warning);
  }
  const Comparison comparison = compare_runs(before.records, after.records);
  if (comparison.points.empty()) {
    throw UsageError(fmt::format(
        "{0} and {1} have no point in common: none has the same parameters and role on a matching "
        "device in both; run --from {0} measures its parameters again",
        printable(old_name), printable(new_name)));
  }
  const int status = output.write(
      [&](bool /*figures*/) { return report::comparison_page(comparison, old_name, new_name); },
      [&] { return report::comparison_csv(comparison); });
  return text ? std::max(status, status_under(limit, comparison)) : status;
}

}  // namespace

Command compare_command() {
  std::vector<Flag> flags = page_flags();
  flags.push_back(
      {"--fail-below", "RATIO",
       "exit 1 unless every old point has a new rate of at least this share of its own"});
  return {.name = "compare",
          .summary = "Set two runs side by side, point by point",
          .flags = flags,
          .files = "the old run's records, then the new run's",
          .examples = {"compare old.jsonl new.jsonl",
                       "compare old.jsonl new.jsonl --fail-below 0.9 -o compare.html"},
          .run = compare_files};
}

}  // namespace gpubench
