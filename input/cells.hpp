#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/text.hpp"

namespace gpubench {

// Trimmed, and without the odd spaces that web pages and spreadsheets leave in text.
std::string with_plain_spaces(std::string text);

// Splits lines into cells, with quotes as in RFC 4180. Each cell is trimmed.
class CellSplitter {
 public:
  explicit CellSplitter(char separator) : separator_(separator) {}

  // Returns false if a quote is still open, so that the row goes on in the next line.
  bool add_line(std::string_view line);
  [[nodiscard]] std::vector<std::string> take_cells();

 private:
  void end_cell();

  char separator_;
  std::vector<std::string> cells_;
  std::string cell_;
  bool quoted_ = false;
  bool begun_ = false;  // the cell holds more than blanks
};

// The next row, which may take several lines. There must be a line left.
std::vector<std::string> read_cells(TextReader& reader, char separator);

}  // namespace gpubench
