#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "formats/input/numbers.hpp"
#include "measure/records/files/columns.hpp"

namespace gpubench {

struct TableCell {
  Column column;  // the key "title" marks a line above the header, which holds for every row
  std::string text;

  [[nodiscard]] UsageError refusal(std::string_view why) const;
};

// The cells of one row, or the members of one object, that hold something. Each method throws a
// UsageError that names the column.
class TableRow {
 public:
  explicit TableRow(DecimalMark mark) : mark_(mark) {}

  void add(const Column& column, std::string_view text);
  // A cell that the reader has no use for. It is kept, in case it changes what the others mean.
  void add_unread(const Column& column, std::string_view text);
  [[nodiscard]] const std::vector<TableCell>& unread() const { return unread_; }
  // Reads one of those after all.
  void read_as(const std::string& key, const TableCell& cell);
  // Gives the unit in such a cell to the number that it belongs to.
  void read_as_unit(const TableCell& cell);

  [[nodiscard]] bool has(const std::string& key) const { return cells_.contains(key); }
  [[nodiscard]] const std::map<std::string, TableCell>& cells() const { return cells_; }
  // As it was written; the key itself if there is no such cell.
  [[nodiscard]] std::string heading(const std::string& key) const;
  // Empty if there is no such cell.
  [[nodiscard]] std::string text(const std::string& key) const;
  // A whole number in plain digits; anything else as it was written.
  [[nodiscard]] std::string setting(const std::string& key) const;
  // Of one of the quantities: above zero, in the base unit.
  [[nodiscard]] double amount(const std::string& key) const;
  // Whether the row has it, with a unit in neither the cell nor the heading.
  [[nodiscard]] bool lacks_unit(const std::string& key) const;

  std::vector<std::string> remarks;      // what was assumed or rounded
  std::set<std::string> blank_keys;      // of cells that are there, and say nothing
  std::set<std::string> read_after_all;  // headings

 private:
  [[nodiscard]] std::optional<Amount> number_in(const std::string& key, bool whole) const;

  DecimalMark mark_;
  std::map<std::string, TableCell> cells_;
  std::vector<TableCell> unread_;
};

}  // namespace gpubench
