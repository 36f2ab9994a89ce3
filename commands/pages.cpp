#include "commands/pages.hpp"

#include <filesystem>

#include "core/text.hpp"
#include "formats/document/files.hpp"

namespace gpubench::commands {

namespace fs = std::filesystem;

PageOutput::PageOutput(PageRequest request)
    : request_(std::move(request)),
      extension_(lower_case(fs::path(request_.output).extension().string())) {
  const auto& [files, path, folder] = request_;
  std::error_code absent;
  if (fs::exists(folder, absent) && !fs::is_directory(folder, absent))
    throw UsageError(keyed("figures"), folder, "must be a folder, which is made if it is missing");
  if (path.empty()) return;
  if (extension_ == ".htm") extension_ = ".html";
  if (std::ranges::count(split(".html .md .tex .csv", ' '), extension_) == 0)
    throw UsageError(keyed("output"), path,
                     "must end in .html, .md, .tex or .csv, which chooses the format");
  refuse_input("output", path);
  if (fs::is_directory(path, absent))
    throw UsageError(keyed("output"), path, "that is a folder; name a file");
  if (!fs::is_directory(fs::absolute(path).parent_path(), absent))
    throw UsageError(keyed("output"), path, "its folder does not exist");
}

void PageOutput::refuse_input(const char* key, const std::string& path) const {
  std::error_code absent;
  for (const std::string& input : request_.files) {
    if (fs::equivalent(path, input, absent))
      throw UsageError(keyed(key), path, "that would overwrite an input; choose another name");
  }
}

// Returns why the figures could not be drawn, if they could not.
std::string PageOutput::write_figures(const Session& session, const Document& document) const try {
  const std::vector<const Figure*> figures = document.figures();
  if (figures.empty())
    session.note({"these records support no figure; an HTML report says what runs would"},
                 "warning");
  for (const Figure* figure : figures) {
    for (const char* extension : {".svg", ".pdf"})
      refuse_input("figures", request_.figures + "/" + figure->name + extension);
  }
  for (const Figure* figure : figures) write_figure(*figure, request_.figures);
  return "";
} catch (const DrawingError& error) {
  return error.what();
}

bool PageOutput::write(const Session& session, const std::function<Document(bool)>& document,
                       const std::function<report::Rows(report::RowFormat)>& rows) const {
  const auto& [files, path, folder] = request_;
  const Listener& listener = session.listener;
  session.progress("writing");
  std::string trouble = folder.empty() ? "" : write_figures(session, document(true));
  const auto text_of_rows = [&](report::RowFormat format, bool has_own_notes) {
    report::Rows made = rows(format);
    if (has_own_notes) session.note(made.warnings, "warning");
    if (has_own_notes) session.note(made.notes);
    return std::move(made.text);
  };
  if (is_csv()) {
    replace_file(path, text_of_rows(report::RowFormat::csv, true));
  } else if (!path.empty()) {
    // Markdown and LaTeX name the figures from where they lie.
    const std::string link =
        extension_ != ".html" && !folder.empty() && trouble.empty()
            ? fs::proximate(fs::absolute(folder), fs::absolute(path).parent_path()).string()
            : "";
    const Document made = document(extension_ == ".html" || !link.empty());
    session.note(made.warnings, "warning");
    const Page page = extension_ == ".html"  ? to_html(made)
                      : extension_ == ".tex" ? Page{to_latex(made, link)}
                                             : Page{to_markdown(made, link)};
    replace_file(path, page.html);
    if (trouble.empty()) trouble = page.trouble;
  } else if (listener.page) {
    listener.page(document(false));
  }
  if (listener.data) listener.data(text_of_rows(report::RowFormat::json, path.empty()));
  if (!trouble.empty()) session.note({trouble + "; the report has its tables"}, "error");
  return trouble.empty();
}

}  // namespace gpubench::commands
