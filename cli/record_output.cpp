#include "cli/record_output.hpp"

#include <unistd.h>

#include <filesystem>

#include "cli/terminal.hpp"
#include "commands/report/run.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench {

std::unique_ptr<RecordFile> open_records(const std::optional<std::string>& path) {
  if (!path) return nullptr;
  std::error_code absent;
  if (std::filesystem::is_regular_file(*path, absent) && is_open_as(*path, STDERR_FILENO)) {
    throw UsageError("--output", *path, "standard error goes to that file too; send it elsewhere");
  }
  keep_output_from(*path);
  const std::string extension = lower_case(std::filesystem::path(*path).extension().string());
  for (const char* other : {".csv", ".tsv", ".xlsx", ".html", ".htm", ".md"}) {
    if (extension != other) continue;
    say("warning", *path +
                       " gets records as JSON Lines, whatever its name; report makes .csv, .html "
                       "and .md from them");
  }
  return std::make_unique<RecordFile>(*path, say);
}

void say_failure(const Record& record) {
  if (record.failed()) say(name_of(record.status), report::place_of(record) + ": " + record.reason);
}

}  // namespace gpubench
