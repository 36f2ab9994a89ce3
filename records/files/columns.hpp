#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/numbers.hpp"

// The headings of plans and imports, in a table or as the keys of JSON, and the cells under them.
namespace gpubench {

struct Column {
  std::string heading{};  // as written
  std::string key{};      // what it stands for; empty if it is not known
  double unit = 0;        // of a bare number, in bytes, seconds or hashes a second; 0 if none
};

// Case, spaces and punctuation do not matter, and a unit may follow the name.
Column column_for(std::string_view heading);
// Whether the column says something of the hash itself.
bool is_parameter(std::string_view key);
// Whether an unknown heading is a slip of the fingers away from a parameter.
bool is_misspelt(std::string_view heading);
// Throws a UsageError if so.
void refuse_misspelt(std::string_view heading);

// The cells of one row that hold something. Each accessor throws a UsageError that names the
// column.
class TableRow {
 public:
  explicit TableRow(DecimalMark mark) : mark_(mark) {}

  void add(const Column& column, std::string_view text);

  [[nodiscard]] bool has(const std::string& key) const { return cells_.contains(key); }
  // Empty if there is no such cell.
  [[nodiscard]] std::string text(const std::string& key) const;
  // A whole number in plain digits; anything else as it was written.
  [[nodiscard]] std::string setting(const std::string& key) const;
  // Of "memory", "latency" or "rate": above zero, in the base unit.
  [[nodiscard]] double amount(const std::string& key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

 private:
  struct Cell {
    Column column;
    std::string text;
  };
  DecimalMark mark_;
  std::map<std::string, Cell> cells_;
};

}  // namespace gpubench
