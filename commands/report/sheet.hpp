// A CSV file in the making.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "core/scheme.hpp"
#include "core/text.hpp"

namespace gpubench::report {

// A spreadsheet runs a cell that starts like a formula, and in some locales starts a cell at a
// semicolon whatever the quotes. An apostrophe makes it text.
inline std::string text_cell(std::string_view raw) {
  std::string text;
  bool starts_cell = true;
  for (const char c : printable(raw)) {
    if (starts_cell && std::string_view("=+-@").find(c) != std::string_view::npos) text += '\'';
    starts_cell = c == ';' || (starts_cell && (c == ' ' || c == '"'));
    text += c;
  }
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + replaced(std::move(text), "\"", "\"\"") + '"';
}

// Rows by column name. A cell that is not set stays empty.
class Sheet {
 public:
  explicit Sheet(const std::vector<std::string>& columns)
      : text_(join(columns, ",") + '\n'), row_(columns.size()) {
    for (const std::string& column : columns) places_.emplace(column, places_.size());
  }

  void text(std::string_view column, std::string_view value) { cell(column) = text_cell(value); }
  void flag(std::string_view column, bool value) { cell(column) = value ? "true" : "false"; }
  // Records write 0 for a count that is not known.
  void count(std::string_view column, std::uint64_t value) {
    if (value != 0) cell(column) = std::to_string(value);
  }
  void number(std::string_view column, std::optional<double> value) {
    if (value && std::isfinite(*value)) cell(column) = fmt::format("{}", *value);
  }

  void end_row() {
    for (std::string& value : row_) {
      text_.append(value).push_back(&value == &row_.back() ? '\n' : ',');
      value.clear();
    }
  }

  std::string finish() { return std::move(text_); }

 private:
  std::string& cell(std::string_view column) { return row_[places_.find(column)->second]; }

  std::string text_;
  std::vector<std::string> row_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

// The scheme, the parameters in one cell, and each in a column of its own.
void put_params(Sheet& sheet, const Params& params);
// Those last columns, for the schemes among `used`.
std::vector<std::string> parameter_columns(const std::set<const Scheme*>& used);

}  // namespace gpubench::report
