#pragma once

#include "core/scheme.hpp"
#include "records/files/columns.hpp"
#include "schemes/list.hpp"

namespace gpubench {

struct ParsedPoint {
  ParamsPtr params{};
  std::string remark{};  // that the memory was rounded down
};

// Reads the parameter set in each row of one file. Throws a UsageError.
class PointReader {
 public:
  // In a table, an empty scheme below another may mean "the same again", and so is refused.
  explicit PointReader(bool in_table) : in_table_(in_table) {}

  ParsedPoint read(TableRow row);

 private:
  const Scheme& scheme_of(const TableRow& row);

  bool in_table_;
  std::string last_scheme_ = schemes().front().name;
};

}  // namespace gpubench
