#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands/report/price.hpp"
#include "formats/document/document.hpp"
#include "measure/records/files/results.hpp"
#include "measure/records/join.hpp"

namespace gpubench::report {

// For ReportOptions::by.
inline constexpr const char* by_device = "device";

struct ReportOptions {
  std::string defender{};  // as --defender takes it; empty chooses one
  Prices prices{};
  std::string x{};       // the only parameter to draw figures against; empty takes each that varies
  std::string by{};      // the parameter that tells a figure's lines apart; empty chooses one
  bool figures = true;   // false also drops the words on those left out
  bool commands = true;  // that repeat the runs
  bool is_printed = false;  // a long report then leaves its details and commands to a file

  [[nodiscard]] Rents rents() const { return {built_in_cards(), prices}; }
};

// The key of the parameter that `name` stands for. Throws a UsageError about `subject` unless the
// records have sets that differ in it alone.
std::string varied_parameter(const Join& join, const std::string& subject, const std::string& name);

// The conclusion, then sections: figures, tables, hardware and commands. The blocks before the
// first heading are the conclusion and the warnings.
Document make_report(const Results& results, const ReportOptions& options);

// One page on an answer of `tune`, for someone who decides. Throws a UsageError if there is none.
Document make_brief(const Results& results, const ReportOptions& options);

// What `tune` prints for several budgets.
Blocks front_blocks(const Results& results);

// The devices and hosts, under their heading.
std::vector<Block> hardware_section(const Join& join);

// Reasons to distrust some of the records.
std::vector<std::string> doubts(const Join& join, const Results& results);

enum class RowFormat : std::uint8_t { csv, json };

struct Rows {
  std::string text{};
  std::vector<std::string> notes{};  // these two have no place in the text
  std::vector<std::string> warnings{};
};

// A row for every joined record and every trade-off, with no bound on their number.
Rows make_rows(const Results& results, const ReportOptions& options, RowFormat format);

}  // namespace gpubench::report
