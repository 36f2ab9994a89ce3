#include "commands/report/sheet.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "measure/records/files/json.hpp"
#include "schemes/list.hpp"

namespace gpubench::report {

Sheet::Sheet(std::vector<std::string> columns, const std::set<const Scheme*>& used,
             RowFormat format)
    : format_(format), columns_(std::move(columns)) {
  for (const Scheme& scheme : schemes()) {
    for (const Setting& setting : scheme.settings) {
      if (used.contains(&scheme) && !setting.hash_only &&
          std::ranges::count(columns_, setting.key) == 0)
        columns_.push_back(setting.key);
    }
  }
  for (const std::string& column : columns_) places_.emplace(column, places_.size());
  row_.resize(columns_.size());
  if (format == RowFormat::csv) text_ = join(columns_, ",") + '\n';
}

void Sheet::put(const Params& params) {
  const std::string& scheme = params.scheme().name;
  put("scheme", scheme);
  put("parameters", params.describe().substr(scheme.size() + 1));
  put("memory_bytes", params.costly_bytes());
  for (const auto& [key, value] : params.settings()) {
    const auto place = places_.find(key);
    const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
    if (place != places_.end()) row_[place->second] = is_number ? value : cell_of(value);
  }
}

void Sheet::end_row() {
  for (std::size_t at = 0; at < row_.size(); ++at) {
    if (format_ == RowFormat::json) {
      text_ += fmt::format(R"({}"{}":{})", at == 0 ? '{' : ',', columns_[at],
                           row_[at].empty() ? "null" : row_[at]);
    } else {
      text_.append(at == 0 ? "" : ",").append(row_[at]);
    }
    row_[at].clear();
  }
  text_ += format_ == RowFormat::json ? "}\n" : "\n";
}

// A spreadsheet runs a cell that starts like a formula, and in some locales starts a cell at a
// semicolon whatever the quotes. An apostrophe makes it text.
std::string Sheet::cell_of(std::string_view text) const {
  if (format_ == RowFormat::json) return text.empty() ? "" : one_line(Json(text));
  std::string cell;
  bool starts_cell = true;
  for (const char c : printable(text)) {
    if (starts_cell && std::string_view("=+-@").find(c) != std::string_view::npos) cell += '\'';
    starts_cell = c == ';' || (starts_cell && (c == ' ' || c == '"'));
    cell += c;
  }
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replaced(std::move(cell), "\"", "\"\"") + '"';
}

// Records write 0 for a count that is not known.
std::string Sheet::cell_of(std::uint64_t count) { return count != 0 ? std::to_string(count) : ""; }

std::string Sheet::cell_of(double number) {
  return std::isfinite(number) ? fmt::format("{}", number) : "";
}

}  // namespace gpubench::report
