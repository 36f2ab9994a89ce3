#pragma once

#include <functional>

#include "formats/input/remarks.hpp"
#include "measure/records/files/table_row.hpp"

namespace gpubench {

struct SheetUse {
  // Whether a known column matters here. The others are left unread, with a remark.
  bool (*wants)(std::string_view key) = nullptr;
  std::string_view no_header{};  // the complaint if no line names a wanted column
  // What it throws, and the row's remarks, are given the file and the line.
  std::function<void(TableRow& row)> on_row{};
  bool takes_every_row = false;  // so a line that may be a row is refused, not passed over
};

// Reads a table as a spreadsheet saves it, finding its header and its separator.
void read_sheet(TextReader& reader, const SheetUse& use, Remarks& remarks);

}  // namespace gpubench
