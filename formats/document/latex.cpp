#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "formats/document/document.hpp"

namespace gpubench {
namespace {

// A float cannot break across pages, so a longer table goes on in further ones.
constexpr std::size_t rows_in_a_float = 40;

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

std::string latex_row(const std::vector<Cell>& row, std::size_t columns) {
  std::vector<std::string> cells(std::min(row.size(), columns));
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = latex_text(row[i].text);
  if (!cells.empty() && cells.size() < columns) {
    cells.back() = fmt::format("\\multicolumn{{{}}}{{p{{18em}}}}{{{}}}", columns - cells.size() + 1,
                               cells.back());
  }
  return join(cells, " & ") + " \\\\\n";
}

std::string latex_table(const Table& table, const std::string& caption) {
  const std::size_t columns = table.header.size();
  std::string alignment = table.alignment;
  alignment.resize(columns, 'l');
  std::string text;
  for (std::size_t first = 0; first < table.rows.size(); first += rows_in_a_float) {
    text += fmt::format(R"(
\begin{{table}}[htbp]
\centering\small
\caption{{{}}}\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{@{{}}{}@{{}}}}
\toprule
{}\midrule
)",
                        first == 0 ? latex_text(caption) : "Continued.",
                        replaced(alignment, "w", "p{14em}"),
                        latex_row({table.header.begin(), table.header.end()}, columns));
    const std::size_t end = std::min(first + rows_in_a_float, table.rows.size());
    for (std::size_t row = first; row < end; ++row) text += latex_row(table.rows[row], columns);
    text += "\\bottomrule\n\\end{tabular}}\n\\end{table}\n";
    // LaTeX can hold only so many floats that wait for a page.
    if (end < table.rows.size()) text += "\\clearpage\n";
  }
  return text;
}

}  // namespace

std::string to_latex(const Document& document) {
  std::string text = "% To \\input in a document that has \\usepackage{booktabs,graphicx}.\n";
  std::string heading = document.title;
  for (auto block = document.blocks.begin(); block != document.blocks.end(); ++block) {
    if (const auto* next = std::get_if<Heading>(&*block)) heading = next->text;
    const auto* table = std::get_if<Table>(&*block);
    if (table == nullptr) continue;
    const auto* note =
        block + 1 != document.blocks.end() ? std::get_if<Paragraph>(&block[1]) : nullptr;
    const bool has_legend = note != nullptr && note->voice == Voice::note;
    text += latex_table(*table, heading + (has_legend ? ". " + note->text : "."));
  }
  return text;
}

}  // namespace gpubench
