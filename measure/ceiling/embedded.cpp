#include "measure/ceiling/embedded.hpp"

#include "formats/input/cells.hpp"

namespace gpubench::ceiling {

std::vector<Settings> embedded_rows(const std::string& name) {
  TextReader reader(embedded_file(name), name);
  const Cells headings = read_cells(reader, ',');
  std::vector<Settings> rows;
  while (reader.peek() != nullptr) {
    const Cells cells = read_cells(reader, ',');
    Settings& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].empty()) row[headings.at(i)] = cells[i];
    }
  }
  return rows;
}

}  // namespace gpubench::ceiling
