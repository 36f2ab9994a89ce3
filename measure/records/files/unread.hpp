#pragma once

#include "measure/records/files/table_row.hpp"

// Nothing that a reader passes over may change what a row means. Such a cell is read after all, or
// refused with a UsageError that names its column.
namespace gpubench {

void settle_scheme(TableRow& row);
// For a row that names none, and so would have the default.
void refuse_other_scheme(const TableRow& row);
void settle_units(TableRow& row);
// Refuses a cell that may give a parameter for which the default would be taken.
void refuse_unread_settings(const TableRow& row, const Scheme& scheme, const Settings& given);

}  // namespace gpubench
