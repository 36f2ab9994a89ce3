#include "measure/records/files/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/input/cells.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

constexpr std::size_t most_title_lines = 30;
constexpr char no_separator = '\r';
// A table is held whole, because any cell may settle its decimal mark.
constexpr std::uint64_t max_sheet_bytes = 256 * MiB;

bool starts_with_digit(const std::string& cell) {
  return !cell.empty() && std::isdigit(static_cast<unsigned char>(cell.front())) != 0;
}

// Two stray quotes, or two ditto marks, make one cell of all that lies between them.
bool swallows_rows(const std::string& cell, char separator, std::size_t columns) {
  const Cells lines = split(cell, '\n');
  const auto is_row = [&](const std::string& line) {
    const Cells cells = split(trimmed(line), separator);
    return cells.size() > 1 &&
           (starts_with_digit(cells.front()) ||
            std::ranges::count(schemes(), lower_case(trimmed(cells.front())), &Scheme::name) != 0);
  };
  return lines.size() > 1 && (split(cell, separator).size() >= columns ||
                              std::any_of(lines.begin() + 1, lines.end(), is_row));
}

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
        const Line comment = *reader_.peek();
        reader_.next();
        refuse_if_row(comment);
        if (comment.text.find(separator_) != std::string::npos)
          remarks_.add(line, "passed over a line that starts with #");
        continue;
      }
      Cells cells = read_row();
      if (!reader_.at(line, [&] { return keep(cells, line); })) continue;
      cells.resize(std::min(cells.size(), columns_.size()));
      bytes += sizeof(Line) + rows_.emplace_back(Line{join(cells, "\n"), line}).text.size();
      if (bytes > max_sheet_bytes)
        reader_.fail(line, "the table is larger than the limit of " + format_size(max_sheet_bytes));
    }
    if (rows_.empty()) reader_.fail(header_line_, "there are no rows under this header");
    for (const Line& row : rows_) reader_.at(row.number, [&] { hand_over(row); });
    Cells ignored;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      const Column& column = columns_[at];
      if (!used_.contains(column.heading) && !is_wanted(column) && column.key != "notes")
        ignored.push_back(Discretion::holds() ? std::to_string(at + 1) : in_quotes(column.heading));
    }
    if (!ignored.empty()) remarks_.add(header_line_, "ignored the columns " + listed(ignored, 8));
  }

 private:
  void hand_over(const Line& stored) {
    TableRow row(decimal_mark());
    const Cells cells = split(stored.text, '\n');
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (is_wanted(columns_[i])) {
        row.add(columns_[i], cells[i]);
      } else {
        row.add_unread(columns_[i], cells[i]);
      }
    }
    for (const Line& title : titles_) row.add_unread({.key = "title"}, title.text);
    use_.on_row(row);
    used_.merge(row.read_after_all);
    for (const std::string& remark : row.remarks) remarks_.add(stored.number, remark);
  }

  [[nodiscard]] bool is_wanted(const Column& column) const {
    return !column.key.empty() && use_.wants(column.key);
  }

  Cells read_row() {
    const std::uint64_t line = reader_.peek()->number;
    Cells cells = read_cells(reader_, separator_);
    for (std::string& cell : cells) {
      if (swallows_rows(cell, separator_, columns_.empty() ? cells.size() : columns_.size())) {
        reader_.fail(line,
                     "a quote opens here and takes in what look like further rows; close it "
                     "on this line, or write out what a ditto mark stands for");
      }
      cell = with_plain_spaces(replaced(std::move(cell), "\n", " "));
    }
    return cells;
  }

  void read_separator_line() {
    if (reader_.peek() == nullptr) return;
    std::string line = lower_case(reader_.peek()->text);
    std::erase(line, '"');
    if (!line.starts_with("sep=") || line.size() < 5) return;
    separators_ = line.substr(4, 1);
    reader_.next();
  }

  Candidate candidate(std::size_t ahead) {
    Candidate best{.ahead = ahead};
    for (const char separator : separators_) {
      Candidate next{ahead, separator, peek_cells(reader_, separator, ahead).cells};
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
      if (best_rank > 0 && next.known == 0 && std::ranges::any_of(next.cells, starts_with_digit))
        break;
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

  void refuse_if_row(const Line& line) const {
    if (!use_.takes_every_row || line.text.find(separator_) == std::string::npos) return;
    if (std::ranges::any_of(split(line.text, separator_), [](const std::string& cell) {
          return starts_with_digit(std::string(trimmed(replaced(cell, "\"", ""))));
        }))
      reader_.fail(line.number,
                   "this looks like a row, but stands above the header or after a #; make it a "
                   "row, or remove it");
  }

  // A title may say anything, except a parameter that every row would then silently lack.
  void check_title(const Line& title) const {
    const std::size_t end = title.text.find_first_of(",;\t:=");
    if (title.text.find_first_not_of(",;\t:= \"", end) == std::string::npos) return;
    const std::string key = known_key(title.text.substr(0, end));
    if (key == "parameters" || key == "memory" || !is_parameter(key)) return;
    if (std::ranges::count(columns_, key, &Column::key) == 0)
      reader_.fail(title.number, key + " stands above the header; give it a column");
  }

  void read_header() {
    const Candidate header = find_header();
    separator_ = header.cells.size() > 1 ? header.separator : no_separator;
    for (std::size_t i = 0; i < header.ahead; ++i) {
      refuse_if_row(*reader_.peek());
      if (!reader_.peek()->text.starts_with('#')) titles_.push_back(*reader_.peek());
      reader_.next();
    }
    header_line_ = reader_.peek()->number;
    headings_ = read_row();
    for (const std::string& heading : headings_) {
      const Column& column = columns_.emplace_back(column_for(heading));
      // A table made of records has both "schema" and "scheme".
      if (heading != "schema" || std::ranges::count(headings_, "scheme") == 0)
        reader_.at(header_line_, [&] { refuse_misspelt(column); });
    }
    if (std::ranges::none_of(columns_, [&](const Column& column) { return is_wanted(column); }))
      reader_.fail(header_line_, use_.no_header);
    while (columns_.back().heading.empty()) columns_.pop_back();
    for (const Line& title : titles_) check_title(title);
  }

  bool keep(const Cells& cells, std::uint64_t line) {
    const auto is_rule = [](const std::string& cell) {
      return cell.find_first_not_of("-=:") == std::string::npos;
    };
    if (cells == headings_ || std::ranges::all_of(cells, is_rule)) return false;
    for (std::size_t i = columns_.size(); i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      throw UsageError(
          fmt::format("cell {}, {}, has no heading; a cell that holds the separator needs quotes",
                      i + 1, in_quotes(cells[i])));
    }
    bool is_filled = false;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      if (!is_wanted(column)) continue;
      if (i < cells.size()) {
        is_filled = is_filled || !cells[i].empty();
        if (is_parameter(column.key) || column.key == "rate" || column.key == "latency")
          marks_.insert(mark_shown_by(cells[i]));
      } else if (is_parameter(column.key)) {
        remarks_.add(line, fmt::format("the row ends before {}, which is taken as empty",
                                       in_quotes(column.heading)));
      }
    }
    marks_.erase(DecimalMark::unknown);
    if (!is_filled && use_.takes_every_row)
      throw UsageError("this row gives no scheme and no parameter");
    if (!is_filled) remarks_.add(line, "passed over a row that has cells only in ignored columns");
    return is_filled;
  }

  [[nodiscard]] DecimalMark decimal_mark() const {
    if (marks_.size() == 1) return *marks_.begin();
    return marks_.empty() && separator_ == ',' ? DecimalMark::likely_point : DecimalMark::unknown;
  }

  TextReader& reader_;
  const SheetUse& use_;
  Remarks& remarks_;
  std::string separators_ = ",;\t|";
  char separator_ = no_separator;
  std::vector<Line> titles_;
  std::uint64_t header_line_ = 0;
  Cells headings_;
  std::vector<Column> columns_;     // up to the last that has a heading
  std::vector<Line> rows_;          // each with newlines between its cells, which takes least room
  std::set<std::string> used_{""};  // headings not to be reported as ignored
  std::set<DecimalMark> marks_;     // that some cell can only have been written with
};

}  // namespace

void read_sheet(TextReader& reader, const SheetUse& use, Remarks& remarks) {
  Sheet(reader, use, remarks).read();
}

}  // namespace gpubench
