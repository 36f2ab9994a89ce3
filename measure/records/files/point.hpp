#pragma once

#include "core/scheme.hpp"
#include "measure/records/files/table_row.hpp"
#include "schemes/list.hpp"

namespace gpubench {

// Reads the parameter set in each row of one file. Throws a UsageError.
class PointReader {
 public:
  // In a table, an empty scheme below another may mean "the same again", and so is refused.
  explicit PointReader(bool in_table, Purpose purpose = Purpose::measuring)
      : in_table_(in_table), purpose_(purpose) {}

  // Adds to the row what its other cells turn out to say, and remarks.
  ParamsPtr read(TableRow& row);

 private:
  const Scheme& scheme_of(const TableRow& row);

  bool in_table_;
  Purpose purpose_;
  std::string last_scheme_ = schemes().front().name;
};

}  // namespace gpubench
