#pragma once

#include "formats/document/document.hpp"
#include "formats/input/json_stream.hpp"
#include "measure/ceiling/rents.hpp"
#include "measure/devices/choice.hpp"
#include "measure/measure.hpp"
#include "measure/records/files/record_file.hpp"

namespace gpubench::commands {

inline constexpr const char* usual_card = "model:h100";

// It is no std::exception, so that it does not end as the error of one record.
struct Cancelled {};

// All that a command knows of whoever called it. Cards that work at once call it from a thread
// each.
struct Listener {
  // False cancels the command.
  std::function<bool(const std::string& step)> progress = [](const std::string&) { return true; };
  // A message may hold keys, as an error does.
  Notify note = [](std::string_view, std::string_view) {};
  // Each part of the result as soon as it is final, in the forms that are wanted: as whole JSON
  // Lines, and for people.
  std::function<void(std::string_view lines)> data{};
  std::function<void(const Document&)> page{};

  // Before records go to a file. With `resumes`, the same command would go on from them.
  std::function<void(const std::string& path, bool resumes)> appending{};
  // Where the request gives no password, or no file to check.
  std::function<Bytes()> read_password{};
  bool has_piped_input = false;
};

// Owns the devices, the catalogue and the caches.
class Session {
 public:
  explicit Session(Listener caller = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Throws Cancelled if the listener says so.
  void progress(const std::string& step) const;
  void note(const std::vector<std::string>& messages, std::string_view kind = "note") const;
  void tell_failure(const Record& record) const;
  void publish(const Json& data, Blocks blocks = {}) const;
  void show(Blocks blocks) const;

  // What `against` names: a modelled card, or a device that is present.
  ChosenDevice open_attacker(const std::string& id);
  // Throws a UsageError for a card that is not in the catalogue.
  [[nodiscard]] Rents rents(const Prices& prices) const;
  // Null for an empty path.
  [[nodiscard]] std::unique_ptr<RecordFile> open_records(const std::string& path,
                                                         bool resumes = false) const;

  Listener listener;
  Machine machine;
  Environment environment;
};

// Whole on one line, so that a log can be searched.
inline Blocks plain_line(std::string line) { return {Code{{std::move(line)}, false}}; }

}  // namespace gpubench::commands
