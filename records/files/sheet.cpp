#include "records/files/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
#include "input/cells.hpp"

namespace gpubench {
namespace {

constexpr std::size_t most_title_lines = 30;
constexpr char no_separator = '\n';
// A table is held whole, because any cell may settle its decimal mark.
constexpr std::uint64_t max_sheet_bytes = 256 * MiB;

using Cells = std::vector<std::string>;

bool is_filled(const std::string& cell) { return !cell.empty(); }

// A line that might be the header.
struct Candidate {
  std::size_t ahead = 0;
  char separator = no_separator;
  Cells cells{};
  std::size_t known = 0;
};

class Sheet {
 public:
  Sheet(TextReader& reader, const SheetUse& use, Remarks& remarks)
      : reader_(reader), use_(use), remarks_(remarks) {}

  void read() {
    read_separator_line();
    read_header();
    for (std::uint64_t bytes = 0; reader_.peek() != nullptr;) {
      const std::uint64_t line = reader_.peek()->number;
      const bool is_comment = trimmed(reader_.peek()->text).starts_with('#');
      if (is_comment) {
        if (reader_.next()->text.find(separator_) != std::string::npos)
          remarks_.add(line, "passed over a line that starts with #");
        continue;
      }
      const Cells cells = read_cells(reader_, separator_);
      if (!reader_.at(line, [&] { return keep(cells, line); })) continue;
      for (const std::string& cell : rows_.back().second)
        bytes += sizeof(std::string) + cell.size();
      if (bytes > max_sheet_bytes)
        reader_.fail(line, "the table is larger than the limit of " + format_size(max_sheet_bytes));
    }
    if (rows_.empty()) reader_.fail(header_line_, "there are no rows under this header");
    const DecimalMark mark = decimal_mark();
    for (const auto& stored : rows_) {
      reader_.at(stored.first, [&] {
        TableRow row(mark);
        for (std::size_t i = 0; i < wanted_.size(); ++i)
          row.add(wanted_[i].second, stored.second[i]);
        use_.on_row(row, stored.first);
      });
    }
  }

 private:
  void read_separator_line() {
    if (reader_.peek() == nullptr) return;
    std::string line = lower_case(reader_.peek()->text);
    std::erase(line, '"');
    if (!line.starts_with("sep=") || line.size() < 5) return;
    separators_ = line.substr(4, 1);
    reader_.next();
  }

  Candidate candidate(std::size_t ahead) {
    const Line& line = *reader_.peek(ahead);
    Candidate best{.ahead = ahead};
    for (const char separator : separators_) {
      CellSplitter splitter(separator);
      Candidate next{.ahead = ahead, .separator = separator};
      // A heading may be wrapped inside its quotes.
      for (std::size_t more = 0; more < most_title_lines; ++more) {
        const Line* part = reader_.peek(ahead + more);
        if (part == nullptr ||
            reader_.at(line.number, [&] { return splitter.add_line(part->text); }))
          break;
      }
      next.cells = reader_.at(line.number, [&] { return splitter.take_cells(); });
      for (const std::string& cell : next.cells)
        next.known += column_for(cell).key.empty() ? 0U : 1U;
      if (std::pair(next.known, next.cells.size()) > std::pair(best.known, best.cells.size()))
        best = next;
    }
    return best;
  }

  // The first line with two known headings, or else with one. A comment may list headings too, so
  // it counts only if nothing else does.
  Candidate find_header() {
    Candidate best;
    int best_rank = 0;
    for (std::size_t ahead = 0; ahead <= most_title_lines && reader_.peek(ahead) != nullptr;
         ++ahead) {
      Candidate next = candidate(ahead);
      const bool is_data = std::ranges::any_of(next.cells, [](const std::string& cell) {
        return !cell.empty() && std::isdigit(static_cast<unsigned char>(cell.front())) != 0;
      });
      if (best_rank > 0 && next.known == 0 && is_data) break;
      const bool is_comment = trimmed(reader_.peek(ahead)->text).starts_with('#');
      const int rank = next.known == 0 ? 0 : is_comment ? 1 : next.known == 1 ? 2 : 3;
      if (rank > best_rank || (rank == 1 && best_rank == 1)) best = std::move(next);
      best_rank = std::max(best_rank, rank);
      if (rank == 3) break;
    }
    if (best_rank == 0)
      reader_.fail(reader_.peek() != nullptr ? reader_.peek()->number : 0, use_.no_header);
    return best;
  }

  // A title may say anything, except a parameter that every row would then silently lack.
  void pass_title() {
    const Line line = *reader_.next();
    const std::size_t end = line.text.find_first_of(",;\t:=");
    if (end == std::string::npos || line.text.starts_with('#')) return;
    const std::string key = column_for(line.text.substr(0, end)).key;
    if (key == "parameters" || key == "memory" || !is_parameter(key)) return;
    if (line.text.find_first_not_of(",;\t:= \"", end) != std::string::npos)
      titled_.emplace_back(line.number, key);
  }

  void read_header() {
    const Candidate header = find_header();
    for (std::size_t i = 0; i < header.ahead; ++i) pass_title();
    header_line_ = reader_.peek()->number;
    separator_ = header.cells.size() > 1 ? header.separator : no_separator;
    headings_ = read_cells(reader_, separator_);
    Cells ignored;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      const Column column = column_for(headings_[i]);
      // A table made of records has both "schema" and "scheme".
      const bool is_schema =
          column.heading == "schema" && std::ranges::count(headings_, "scheme") != 0;
      if (column.key.empty() && !is_schema)
        reader_.at(header_line_, [&] { refuse_misspelt(column.heading); });
      if (!column.key.empty() && use_.wants(column.key)) {
        wanted_.emplace_back(i, column);
      } else if (!column.heading.empty() && column.key != "notes") {
        ignored.push_back(in_quotes(column.heading));
      }
    }
    if (wanted_.empty()) reader_.fail(header_line_, use_.no_header);
    for (const auto& title : titled_) {
      if (std::ranges::any_of(wanted_,
                              [&](const auto& entry) { return entry.second.key == title.second; }))
        continue;
      reader_.fail(title.first,
                   fmt::format("{} stands above the header; give it a column", title.second));
    }
    constexpr std::size_t most_named = 8;
    if (ignored.size() > most_named) {
      const std::string rest = fmt::format("and {} more", ignored.size() - most_named);
      ignored.resize(most_named);
      ignored.push_back(rest);
    }
    if (!ignored.empty()) remarks_.add(header_line_, "ignored the columns " + join(ignored));
  }

  bool keep(const Cells& cells, std::uint64_t line) {
    const auto is_rule = [](const std::string& cell) {
      return cell.find_first_not_of("-=:") == std::string::npos;
    };
    if (cells == headings_ || std::ranges::all_of(cells, is_rule)) return false;
    const auto named = static_cast<std::size_t>(
        headings_.rend() - std::find_if(headings_.rbegin(), headings_.rend(), is_filled));
    for (std::size_t i = named; i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      throw UsageError(
          fmt::format("cell {}, {}, has no heading; a cell that holds the separator needs quotes",
                      i + 1, in_quotes(cells[i])));
    }
    Cells kept;
    for (const auto& [index, column] : wanted_) {
      kept.push_back(index < cells.size() ? cells[index] : "");
      if (index < cells.size() || !is_parameter(column.key)) continue;
      remarks_.add(line, fmt::format("the row ends before {}, which is taken as empty",
                                     in_quotes(column.heading)));
    }
    if (std::ranges::none_of(kept, is_filled)) {
      remarks_.add(line, "passed over a row that has cells only in ignored columns");
      return false;
    }
    rows_.emplace_back(line, std::move(kept));
    return true;
  }

  [[nodiscard]] DecimalMark decimal_mark() const {
    std::set<DecimalMark> shown;
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      const std::string& key = wanted_[i].second.key;
      if (!is_parameter(key) && key != "rate" && key != "latency") continue;
      for (const auto& row : rows_) shown.insert(mark_shown_by(row.second[i]));
    }
    shown.erase(DecimalMark::unknown);
    if (shown.size() == 1) return *shown.begin();
    return shown.empty() && separator_ == ',' ? DecimalMark::likely_point : DecimalMark::unknown;
  }

  TextReader& reader_;
  const SheetUse& use_;
  Remarks& remarks_;
  std::string separators_ = ",;\t|";
  char separator_ = no_separator;
  std::vector<std::pair<std::uint64_t, std::string>> titled_;  // line and key
  std::uint64_t header_line_ = 0;
  Cells headings_;
  std::vector<std::pair<std::size_t, Column>> wanted_;  // with their positions
  std::vector<std::pair<std::uint64_t, Cells>> rows_;   // their lines and wanted cells
};

}  // namespace

void read_sheet(TextReader& reader, const SheetUse& use, Remarks& remarks) {
  Sheet(reader, use, remarks).read();
}

}  // namespace gpubench
