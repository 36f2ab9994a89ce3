#include <charconv>

#include "cli/page_output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench {
namespace {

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

void choose_axes(const Arguments& arguments, const Results& results,
                 report::ReportOptions& options) {
  const auto x = arguments.text("--x");
  const auto by = arguments.text("--by");
  if (!x && !by) return;
  const Join join = join_records(results.records, options.defender);
  if (x) options.x = report::varied_parameter(join, "--x", *x);
  if (by) options.by = report::varied_parameter(join, "--by", *by);
  if (by && options.x == options.by)
    throw UsageError("--by", *by, "that is --x already; name another parameter");
}

int write_report(const Arguments& arguments) {
  if (arguments.files.empty())
    throw UsageError("report needs a FILE of records, as run -o FILE writes");
  report::ReportOptions options = parse_options(arguments);
  const PageOutput output(arguments);
  const auto make = arguments.has("--brief") ? report::make_brief : report::make_report;
  if (arguments.has("--brief") && output.is_csv())
    throw UsageError("--brief: a brief is a page, so end the name of --output in .html or .md");

  options.is_printed = output.is_printed();
  Results results = read_results(arguments.files);
  report::add_priced_cards(options.prices, results.records);
  choose_axes(arguments, results, options);
  return output.write(
      [&](bool figures) {
        options.figures = figures;
        return make(results, options);
      },
      [&] { return report::make_csv(results, options); });
}

}  // namespace

Command report_command() {
  std::vector<Flag> flags = page_flags();
  flags.insert(
      flags.end(),
      {{"--brief", "", "one page on the answer of tune, for someone who decides"},
       {"--x", "PARAM", "draw against this parameter alone (default: each that was varied)"},
       {"--by", "PARAM", "draw a line for each value of this parameter"},
       {"--gpu-price", "PRICE",
        "dollars an hour, as 2.50/h or for one card as h100=2.50/h; may be repeated", true},
       {"--defender", "NAME", "the id, name or host of the defender that advantages are against"}});
  return {.name = "report",
          .summary = "Join records from any machines into tables, figures and a page",
          .flags = flags,
          .files =
              "records of run, tune or tradeoff, a CSV of figures from elsewhere, or the text of "
              "hashcat -b",
          .examples =
              {"report results.jsonl -o report.html",
               "report results.jsonl --x rounds --by sponge --figures figures",
               "report server.jsonl gpu.jsonl --gpu-price 2.50/h",
               "report server.jsonl --brief --gpu-price rtx4090=0.40/h -o brief.html",
               "report results.jsonl hashcat.csv --defender login1 -o report.md --figures figures"},
          .run = write_report};
}

}  // namespace gpubench
