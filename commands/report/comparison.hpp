#pragma once

#include "commands/report/report.hpp"
#include "measure/records/comparison.hpp"

namespace gpubench::report {

// The names are those of the two files.
Document comparison_page(const Comparison& comparison, const std::string& old_name,
                         const std::string& new_name);
// A row for every point, those that only one run has included.
Rows comparison_rows(const Comparison& comparison, RowFormat format);

}  // namespace gpubench::report
