#pragma once

#include "commands/report/report.hpp"
#include "measure/records/comparison.hpp"

namespace gpubench::report {

// The names are those of the two files.
Document comparison_page(const Comparison& comparison, const std::string& old_name,
                         const std::string& new_name);
// A row for every point, those that only one run has included.
Csv comparison_csv(const Comparison& comparison);

}  // namespace gpubench::report
