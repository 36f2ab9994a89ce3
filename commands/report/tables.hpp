#pragma once

#include <string>
#include <vector>

#include "commands/report/sections.hpp"
#include "core/units.hpp"

// What the tables of a report have in common.
namespace gpubench::report {

using Row = std::vector<Cell>;

inline constexpr const char* absent = "-";

inline void extend(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

inline std::string size_cell(std::uint64_t bytes) {
  return bytes == 0 ? absent : format_size(bytes);
}
inline std::string count_cell(std::uint64_t count) {
  return count == 0 ? absent : format_number(real(count));
}

// Adds the table unless it is empty, cut to the rows that a page can hold.
void add_table(Blocks& blocks, const std::string& heading, const std::string& legend, Table table);
// The first two cells of a set's row. They are empty unless it is the set's `first`.
std::vector<Cell> set_cells(const ParameterSet& set, bool first);
Cell source_cell(const Record& record);
Cell failure_cell(const Record& record);
// What does not fit in a table's columns: kernel, keep, peak memory, power and flags.
std::vector<std::string> details_of(const Record& record);
// A column with nothing in it only takes room.
void drop_empty_columns(Table& table);

inline constexpr const char* bounds_legend =
    "≥ marks a rate that was reached, which better code may pass; ≤ marks a modelled ceiling.";

// A row for each entry that `cells` gives any for, under its set's name.
template <typename Cells>
Table by_entry(const std::vector<const ParameterSet*>& sets, Table table, Cells cells) {
  table.header.insert(table.header.begin(), {"parameters", "memory"});
  table.alignment.insert(0, "lr");
  table.keys += 2;
  for (const ParameterSet* set : sets) {
    bool first = true;
    for (const Entry& entry : set->entries) {
      for (const Row& rest : std::vector<Row>(cells(*set, entry))) {
        extend(table.rows.emplace_back(set_cells(*set, first)), rest);
        first = false;
      }
    }
  }
  return table;
}

}  // namespace gpubench::report
