#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "core/text.hpp"
#include "formats/document/bands.hpp"
#include "formats/document/document.hpp"

namespace gpubench {
namespace {

// A float cannot break across pages, so a longer table goes on in further ones.
constexpr std::size_t rows_in_a_float = 40;
// In points: a column of a two-column page, the two together, and a column of prose.
constexpr std::size_t column_points = 228;
constexpr std::size_t page_points = 460;
constexpr std::size_t prose_points = 130;

// What TeX would obey, what its usual fonts would misprint or join, and the signs of our own text.
constexpr std::pair<std::string_view, std::string_view> latex_spellings[]{
    {"\\", "\\textbackslash{}"},
    {"{", "\\{"},
    {"}", "\\}"},
    {"$", "\\$"},
    {"&", "\\&"},
    {"#", "\\#"},
    {"%", "\\%"},
    {"_", "\\_"},
    {"~", "\\textasciitilde{}"},
    {"^", "\\textasciicircum{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"\"", "\\texttt{\\char34}"},
    {"[", "{[}"},
    {"*", "{*}"},
    {"`", "{`}"},
    {"--", "-{}-{}"},
    {"≥", "$\\geq$"},
    {"≤", "$\\leq$"},
    {"×", "$\\times$"},
    {"±", "$\\pm$"},
    {"·", "$\\cdot$"},
    {"µ", "$\\mu$"},
    {"★", "$\\star$"},
    {"→", "$\\to$"},
    {"…", "\\dots{}"}};

std::string latex_text(std::string_view raw) {
  const std::string text = printable(raw);
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    const auto* spelling = std::ranges::find_if(
        latex_spellings, [&](const auto& one) { return rest.starts_with(one.first); });
    const bool is_plain = spelling == std::end(latex_spellings);
    out += is_plain ? rest.substr(0, 1) : spelling->second;
    rest.remove_prefix(is_plain ? 1 : spelling->first.size());
  }
  return out;
}

using Columns = std::vector<std::size_t>;

// About, in type of 8 points, and with the gaps beside them.
std::vector<std::size_t> column_widths(const Table& table) {
  const auto points = [](const std::string& text) {
    const auto narrow = std::ranges::count_if(text, [](char letter) {
      return std::string_view(" .,:il").find(letter) != std::string_view::npos;
    });
    return 6 + (45 * width_of(text) - 18 * static_cast<std::size_t>(narrow)) / 10;
  };
  std::vector<std::size_t> widths;
  for (const std::string& title : table.header) widths.push_back(points(title));
  for (const std::vector<Cell>& row : table.rows) {
    for (std::size_t at = 0;
         at < widths.size() && at + (row.size() < widths.size() ? 1 : 0) < row.size(); ++at)
      widths[at] = std::max(widths[at], points(row[at].text));
  }
  for (std::size_t& width : widths) width = std::min(width, prose_points + 7);
  return widths;
}

// In a row with too few cells, the last runs on over the columns that are left.
std::string latex_row(const std::vector<Cell>& row, const Columns& columns,
                      const std::vector<std::size_t>& widths) {
  std::vector<std::string> cells;
  for (auto column = columns.begin(); column != columns.end() && *column < row.size(); ++column) {
    cells.push_back(latex_text(row[*column].text));
    if (*column + 1 != row.size() || row.size() >= widths.size()) continue;
    std::size_t points = 0;
    for (auto rest = column; rest != columns.end(); ++rest) points += widths[*rest];
    cells.back() = fmt::format("\\multicolumn{{{}}}{{p{{{}pt}}}}{{{}}}", columns.end() - column,
                               points - 6, cells.back());
  }
  return join(cells, " & ") + " \\\\\n";
}

class LatexWriter {
 public:
  void add(const Table& table, const std::string& heading, const std::string& legend) {
    const std::vector<std::size_t> widths = column_widths(table);
    const std::size_t keys = std::min(table.keys, widths.size() - 1);
    std::string caption = latex_text(heading + "." + (legend.empty() ? "" : " " + legend));
    for (const auto& [from, to] : bands_of(widths, keys, page_points)) {
      Columns columns;
      for (std::size_t at = 0; at < to; ++at) {
        if (at < keys || at >= from) columns.push_back(at);
      }
      for (std::size_t first = 0; first < table.rows.size(); first += rows_in_a_float) {
        add_float(table, columns, widths, first, caption, label_for("tab", heading));
        caption = latex_text(heading + ", continued.");
      }
    }
  }

  void add(const Figure& figure, const std::string& folder) {
    text += fmt::format(R"(
\begin{{figure}}[tbp]
\centering
\includegraphics[width=\linewidth]{{{}/{}.pdf}}
\caption{{{}}}
\label{{{}}}
\end{{figure}}
)",
                        folder, figure.name,
                        latex_text(figure.title + ". " + replaced(figure.caption, "`", "")),
                        label_for("fig", figure.name));
    count_float();
  }

  std::string text = "% To \\input in a document that has \\usepackage{booktabs,graphicx}.\n";

 private:
  std::string label_for(const std::string& kind, const std::string& words) {
    std::string label = kind + ":";
    for (const char letter : lower_case(words)) {
      const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
      if (is_plain || !label.ends_with('-')) label += is_plain ? letter : '-';
    }
    const std::size_t turn = ++turns_[label];
    return turn > 1 ? fmt::format("{}-{}", label, turn) : label;
  }

  // The widths are estimates, so the box takes up what is left over.
  void add_float(const Table& table, const Columns& columns, const std::vector<std::size_t>& widths,
                 std::size_t first, const std::string& caption, const std::string& label) {
    std::size_t points = 0;
    std::string alignment;
    for (const std::size_t at : columns) {
      points += widths[at];
      alignment += widths[at] > prose_points + 6 ? fmt::format("p{{{}pt}}", prose_points)
                   : at < table.alignment.size() && table.alignment[at] == 'r' ? "r"
                                                                               : "l";
    }
    const char* kind = points <= column_points * 11 / 10 ? "table" : "table*";
    text += fmt::format(R"(
\begin{{{}}}[tp]
\centering\footnotesize\setlength{{\tabcolsep}}{{3pt}}
\caption{{{}}}
\label{{{}}}\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{@{{}}{}@{{}}}}
\toprule
{}\midrule
)",
                        kind, caption, label, alignment,
                        latex_row({table.header.begin(), table.header.end()}, columns, widths));
    const std::size_t end = std::min(first + rows_in_a_float, table.rows.size());
    for (std::size_t row = first; row < end; ++row)
      text += latex_row(table.rows[row], columns, widths);
    text += fmt::format("\\bottomrule\n\\end{{tabular}}}}\n\\end{{{}}}\n", kind);
    count_float();
  }

  // LaTeX can hold only so many floats that wait for a page.
  void count_float() {
    if (++floats_ % 16 == 0) text += "\\clearpage\n";
  }

  std::map<std::string, std::size_t> turns_;
  std::size_t floats_ = 0;
};

}  // namespace

std::string to_latex(const Document& document, const std::string& figure_folder) {
  // TeX would obey any other sign in a file's name.
  const bool can_name_folder =
      !figure_folder.empty() && std::ranges::all_of(figure_folder, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._- ").find(static_cast<char>(letter)) != std::string_view::npos;
      });
  LatexWriter writer;
  std::string heading = document.title;
  for (auto block = document.blocks.begin(); block != document.blocks.end(); ++block) {
    if (const auto* next = std::get_if<Heading>(&*block)) heading = next->text;
    if (const auto* figure = std::get_if<Figure>(&*block); figure != nullptr && can_name_folder)
      writer.add(*figure, figure_folder);
    const auto* table = std::get_if<Table>(&*block);
    if (table == nullptr || table->header.empty()) continue;
    const auto* note =
        block + 1 != document.blocks.end() ? std::get_if<Paragraph>(&block[1]) : nullptr;
    writer.add(*table, heading, note != nullptr && note->voice == Voice::note ? note->text : "");
  }
  return writer.text;
}

}  // namespace gpubench
