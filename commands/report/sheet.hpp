#pragma once

#include <set>
#include <unordered_map>

#include "commands/report/report.hpp"

namespace gpubench::report {

// Rows in the making, as CSV or as JSON Lines. A cell that is not set stays empty, or null.
class Sheet {
 public:
  // The parameters of the schemes that are `used` follow the given columns.
  Sheet(std::vector<std::string> columns, const std::set<const Scheme*>& used, RowFormat format);
  Sheet(const Sheet&) = delete;
  Sheet& operator=(const Sheet&) = delete;

  // It passes over a column that it lacks and a value that fits no cell, so that it can be shown
  // every field of a record.
  template <class Value>
  void put(std::string_view column, const Value& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) put(column, *value);
    } else if constexpr (std::is_enum_v<Value>) {
      put(column, name_of(value));
    } else if constexpr (std::is_convertible_v<Value, std::string_view> ||
                         std::is_arithmetic_v<Value>) {
      if (const auto place = places_.find(column); place != places_.end())
        row_[place->second] = cell_of(value);
    }
  }
  // The scheme, the parameters in one cell, and each in a column of its own.
  void put(const Params& params);

  void end_row();
  std::string finish() { return std::move(text_); }

 private:
  [[nodiscard]] std::string cell_of(std::string_view text) const;
  static std::string cell_of(std::same_as<bool> auto flag) { return flag ? "true" : "false"; }
  static std::string cell_of(std::uint64_t count);
  static std::string cell_of(double number);

  RowFormat format_;
  std::vector<std::string> columns_;
  std::unordered_map<std::string_view, std::size_t> places_;  // its keys point into columns_
  std::vector<std::string> row_;
  std::string text_;
};

}  // namespace gpubench::report
