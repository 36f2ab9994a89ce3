#include "cli/page_output.hpp"

#include <unistd.h>

#include <filesystem>

#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/document/files.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

void refuse_input(const char* flag, const std::string& path,
                  const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (fs::equivalent(path, input, absent))
      throw UsageError(flag, path, "that would overwrite an input; choose another name");
  }
}

void check_output(const std::string& path, const Arguments& arguments) {
  refuse_input("--output", path, arguments.files);
  std::error_code absent;
  if (fs::is_directory(path, absent))
    throw UsageError("--output", path, "that is a folder; name a file");
  if (!fs::is_directory(fs::absolute(path).parent_path(), absent)) {
    throw UsageError("--output", path, "its folder does not exist");
  }
}

void check_folder(const std::string& folder) {
  std::error_code absent;
  if (folder.empty() || (fs::exists(folder, absent) && !fs::is_directory(folder, absent))) {
    throw UsageError("--figures", folder, "must be a folder, which is made if it is missing");
  }
}

// Returns why the figures could not be drawn, if they could not.
std::string write_figures(const Document& document, const std::string& folder,
                          const std::vector<std::string>& inputs) {
  const std::vector<const Figure*> figures = document.figures();
  if (figures.empty())
    say("warning", "these records support no figure; an HTML report says what runs would");
  for (const Figure* figure : figures) {
    for (const char* extension : {".svg", ".pdf"})
      refuse_input("--figures", folder + "/" + figure->name + extension, inputs);
  }
  try {
    for (const Figure* figure : figures) write_figure(*figure, folder);
  } catch (const DrawingError& error) {
    return error.what();
  }
  return "";
}

// Markdown links to the figures from where it lies.
std::string link_to(const std::string& folder, const std::string& page) {
  return fs::proximate(fs::absolute(folder), fs::absolute(page).parent_path()).string();
}

}  // namespace

std::vector<Flag> page_flags() {
  return {{"--output", "FILE", "write .html, .md, .tex or .csv, in place of printing the tables",
           false, "-o"},
          {"--figures", "DIR", "also write each figure there, as SVG and PDF"}};
}

PageOutput::Format PageOutput::format_of(const std::string& path) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  if (extension == ".html" || extension == ".htm") return Format::html;
  if (extension == ".md") return Format::markdown;
  if (extension == ".tex") return Format::latex;
  if (extension == ".csv") return Format::csv;
  throw UsageError("--output", path,
                   "must end in .html, .md, .tex or .csv, which chooses the format");
}

PageOutput::PageOutput(const Arguments& arguments)
    : inputs_(arguments.files), folder_(arguments.text("--figures")) {
  if (const auto path = arguments.text("--output")) {
    path_ = *path;
    format_ = format_of(path_);
    check_output(path_, arguments);
  }
  if (folder_) check_folder(*folder_);
}

int PageOutput::write(const std::function<Document(bool figures)>& document,
                      const std::function<report::Csv()>& csv) const {
  std::string trouble = folder_ ? write_figures(document(true), *folder_, inputs_) : "";
  if (is_csv()) {
    const report::Csv made = csv();
    for (const std::string& warning : made.warnings) say("warning", warning);
    for (const std::string& note : made.notes) say("note", note);
    replace_file(path_, made.text);
  } else {
    const std::string link =
        format_ == Format::markdown && folder_ && trouble.empty() ? link_to(*folder_, path_) : "";
    const Document made = document(format_ == Format::html || !link.empty());
    // The page has them too, and one screen need not show them twice.
    if (format_ != Format::text || !is_open_as("/dev/stderr", STDOUT_FILENO)) {
      for (const std::string& warning : made.warnings) say("warning", warning);
    }
    if (format_ == Format::text) {
      show_page(made);
    } else if (format_ == Format::html) {
      const Page page = to_html(made);
      replace_file(path_, page.html);
      if (trouble.empty()) trouble = page.trouble;
    } else {
      replace_file(path_, format_ == Format::latex ? to_latex(made) : to_markdown(made, link));
    }
  }
  if (trouble.empty()) return exit_done;
  say("error", trouble + "; the report has its tables");
  return exit_failed;
}

}  // namespace gpubench
