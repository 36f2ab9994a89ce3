#include "commands/session.hpp"

#include <filesystem>

#include "commands/report/run.hpp"
#include "core/text.hpp"
#include "measure/records/files/json.hpp"

namespace gpubench::commands {

Session::Session(Listener caller)
    : listener(std::move(caller)),
      environment{.tunings = DiskCache::for_user("tunings"),
                  .progress = [this](const std::string& step) { progress(step); }} {}

void Session::progress(const std::string& step) const {
  if (!listener.progress(step)) throw Cancelled();  // NOLINT(*-exception-baseclass)
}

void Session::note(const std::vector<std::string>& messages, std::string_view kind) const {
  for (const std::string& message : messages) listener.note(kind, message);
}

void Session::tell_failure(const Record& record) const {
  if (record.failed())
    note({printable(report::place_of(record) + ": " + record.reason)}, name_of(record.status));
}

void Session::publish(const Json& data, Blocks blocks) const {
  if (listener.data) listener.data(one_line(data) + "\n");
  show(std::move(blocks));
}

void Session::show(Blocks blocks) const {
  if (listener.page && !blocks.empty()) listener.page({.blocks = std::move(blocks)});
}

ChosenDevice Session::open_attacker(const std::string& id) try {
  return open_device(machine, environment.catalogue, id);
} catch (const UsageError& error) {
  throw UsageError(replaced(error.message(keyed), keyed("device"), keyed("against")));
}

Rents Session::rents(const Prices& prices) const {
  for (const Price& price : prices) {
    if (!price.card.empty())
      std::ignore = environment.catalogue.find(catalogue_id(price.card), "gpu_price");
  }
  return {environment.catalogue, prices};
}

std::unique_ptr<RecordFile> Session::open_records(const std::string& path, bool resumes) const {
  if (path.empty()) return nullptr;
  if (listener.appending) listener.appending(path, resumes);
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  for (const char* other : {".csv", ".tsv", ".xlsx", ".html", ".htm", ".md"}) {
    if (extension != other) continue;
    note({printable(path) + " gets records as JSON Lines, whatever its name; report makes .csv, "
                            ".html and .md from them"},
         "warning");
  }
  return std::make_unique<RecordFile>(path, listener.note);
}

}  // namespace gpubench::commands
