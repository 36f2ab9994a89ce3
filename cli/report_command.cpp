#include <unistd.h>

#include <charconv>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "document/files.hpp"
#include "records/files/results.hpp"
#include "report/report.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

enum class Format : std::uint8_t { text, html, markdown, csv };

Format format_of(const std::string& path) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  if (extension == ".html" || extension == ".htm") return Format::html;
  if (extension == ".md") return Format::markdown;
  if (extension == ".csv") return Format::csv;
  throw UsageError("--output", path, "must end in .html, .md or .csv, which chooses the format");
}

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

// "2.50/h" or "rtx4090=0.40/h", in dollars an hour.
report::Price parse_price(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const std::string card(equals == std::string_view::npos ? "" : trimmed(text.substr(0, equals)));
  std::string_view rest = trimmed(card.empty() ? text : text.substr(equals + 1));
  if (rest.starts_with('$')) rest.remove_prefix(1);
  double dollars = 0;
  const auto [end, error] =
      std::from_chars(rest.begin(), rest.end(), dollars, std::chars_format::fixed);
  const std::string unit = lower_case(replaced(std::string(end, rest.end()), " ", ""));
  const bool hourly = unit == "/h" || unit == "/hr" || unit == "/hour";
  if (error == std::errc{} && hourly && dollars >= 1e-6 && dollars <= 1e9) return {card, dollars};
  throw UsageError(
      keyed("gpu_price"), text,
      "needs the dollars that one GPU costs an hour, above zero, such as 2.50/h or rtx4090=0.40/h");
}

report::ReportOptions parse_options(const Arguments& arguments) {
  report::ReportOptions options{.defender = arguments.text("--defender").value_or("")};
  if (arguments.has("--defender") && options.defender.empty()) {
    throw UsageError("--defender", "", "needs a defender's id, name or host");
  }
  for (const std::string& price : arguments.all("--gpu-price"))
    options.prices.push_back(parse_price(price));
  return options;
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

void write_csv(const Results& results, const report::ReportOptions& options,
               const std::string& path) {
  const report::Csv csv = report::make_csv(results, options);
  for (const std::string& warning : csv.warnings) say("warning", warning);
  for (const std::string& note : csv.notes) say("note", note);
  replace_file(path, csv.text);
}

int write_report(const Arguments& arguments) {
  if (arguments.files.empty())
    throw UsageError("report needs a FILE of records, as run -o FILE writes");
  report::ReportOptions options = parse_options(arguments);
  const std::optional<std::string> output = arguments.text("--output");
  const std::optional<std::string> folder = arguments.text("--figures");
  const Format format = output ? format_of(*output) : Format::text;
  if (output) check_output(*output, arguments);
  if (folder) check_folder(*folder);

  const auto make = arguments.has("--brief") ? report::make_brief : report::make_report;
  if (arguments.has("--brief") && format == Format::csv)
    throw UsageError("--output", *output, "a brief is a page; end the name in .html or .md");

  Results results = read_results(arguments.files);
  report::add_priced_cards(options.prices, results.records);
  std::string trouble;
  if (folder) trouble = write_figures(make(results, options), *folder, arguments.files);

  if (format == Format::csv) {
    write_csv(results, options, *output);
  } else {
    options.figures =
        format == Format::html || (format == Format::markdown && folder && trouble.empty());
    const Document document = make(results, options);
    // The page has them too, and one screen need not show them twice.
    if (format != Format::text || !is_open_as("/dev/stderr", STDOUT_FILENO)) {
      for (const std::string& warning : document.warnings) say("warning", warning);
    }
    if (format == Format::text) {
      print(to_text(document));
    } else if (format == Format::markdown) {
      replace_file(*output,
                   to_markdown(document, options.figures ? link_to(*folder, *output) : ""));
    } else {
      const Page page = to_html(document);
      replace_file(*output, page.html);
      if (trouble.empty()) trouble = page.trouble;
    }
  }
  if (trouble.empty()) return exit_done;
  say("error", trouble + "; the report has its tables");
  return exit_failed;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Join records from any machines into tables, figures and a page",
          .flags = {{"--output", "FILE",
                     "write .html, .md or .csv, in place of printing the tables", false, "-o"},
                    {"--figures", "DIR", "also write each figure there, as SVG and PDF"},
                    {"--brief", "", "one page on the answer of tune, for someone who decides"},
                    {"--gpu-price", "PRICE",
                     "dollars an hour, as 2.50/h or for one card as h100=2.50/h; may be repeated",
                     true},
                    {"--defender", "NAME",
                     "the id, name or host of the defender that advantages are against"}},
          .files =
              "records of run, tune or tradeoff, a CSV of figures from elsewhere, or the text of "
              "hashcat -b",
          .examples =
              {"report results.jsonl -o report.html",
               "report server.jsonl gpu.jsonl --gpu-price 2.50/h",
               "report server.jsonl --brief --gpu-price h100=2.50/h --gpu-price rtx4090=0.40/h -o "
               "brief.html",
               "report results.jsonl hashcat.csv --defender login1 -o report.md --figures figures"},
          .run = write_report};
}

}  // namespace gpubench
