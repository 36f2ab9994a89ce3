#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scheme.hpp"
#include "measure/records/leak_record.hpp"
#include "measure/records/record.hpp"
#include "measure/records/stored/stored_set.hpp"
#include "measure/records/tradeoff_record.hpp"

// Users' files of results and plans. Everything here throws a UsageError; those that take a path
// name the file, the line and the cause.
namespace gpubench {

class TextReader;

// A line of `check`'s JSON.
struct CheckedSet {
  StoredSet set{};
  bool passed = false;
};

struct Results {
  std::vector<Record> records{};  // in the order read
  std::vector<TradeoffRecord> tradeoffs{};
  std::vector<LeakRecord> leaks{};
  std::vector<CheckedSet> checked{};
  std::uint64_t without_hash = 0;       // accounts, beside those
  std::vector<std::string> warnings{};  // such as a torn line that was passed over

  [[nodiscard]] std::size_t size() const {
    return records.size() + tradeoffs.size() + leaks.size() + checked.size();
  }
};

// Each file holds records, the JSON of `check`, a table of imported figures or the text of `hashcat
// -b`, and must have one usable line. The rounds of a measurement come as one record.
Results read_results(const std::vector<std::string>& paths);
void read_results(TextReader& reader, Results& into);
// Adds the record on one line of JSON.
void parse_result_line(std::string_view line, Results& into);

// The file of a run that goes on: it may be missing, empty or torn, but holds only records.
Results read_earlier_results(const std::string& path);
// What to write at the end of that file to add a line: in the file's own encoding, and after a
// newline if its last line is torn.
std::string bytes_to_append(const std::string& path, std::string_view line);

struct Plan {
  std::vector<ParamsPtr> points{};  // once each, in the order read
  std::vector<std::string> notes{};
};

// From records, or from a plan in CSV or JSON.
Plan read_plan(const std::string& path);
Plan read_plan(TextReader& reader, Purpose purpose = Purpose::measuring);

}  // namespace gpubench
