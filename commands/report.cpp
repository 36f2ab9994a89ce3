#include <fmt/core.h>

#include <charconv>

#include "commands/options.hpp"
#include "commands/pages.hpp"

namespace gpubench::commands {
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

}  // namespace

ReportResult report(Session& session, const ReportRequest& request) {
  if (request.files.empty()) throw UsageError("report needs a file of records, as run writes");
  const PageOutput output(request);
  if (request.brief && output.is_csv())
    throw UsageError(fmt::format("{}: a brief is a page, so end the name of {} in .html or .md",
                                 keyed("brief"), keyed("output")));
  Results results = read_results(request.files);
  report::ReportOptions options = request.options;
  options.is_printed = request.output.empty();
  report::add_priced_cards(options.prices, results.records);
  if (!options.x.empty() || !options.by.empty()) {
    const Join join = join_records(results.records, options.defender);
    if (!options.x.empty()) options.x = report::varied_parameter(join, keyed("x"), options.x);
    if (!options.by.empty()) options.by = report::varied_parameter(join, keyed("by"), options.by);
    if (options.x == options.by)
      throw UsageError(keyed("by"), request.options.by,
                       fmt::format("that is {} already; name another parameter", keyed("x")));
  }
  const bool is_drawn = output.write(
      session,
      [&](bool figures) {
        options.figures = figures;
        return (request.brief ? report::make_brief : report::make_report)(results, options);
      },
      [&](report::RowFormat format) { return report::make_rows(results, options, format); });
  return {{is_drawn}, std::move(results)};
}

Command report_command(Session& session) {
  Command command{
      "report",
      "Join records from any machines into tables, figures and a page",
      {"report results.jsonl -o report.html",
       "report results.jsonl --x rounds --by sponge --figures figures",
       "report server.jsonl gpu.jsonl --gpu-price 2.50/h",
       "report server.jsonl --brief --gpu-price rtx4090=0.40/h -o brief.html",
       "report results.jsonl hashcat.csv --defender login1 -o report.md --figures figures"},
      "records of run, tune or tradeoff, a CSV of figures from elsewhere, or the text of hashcat "
      "-b"};
  ReportRequest& request = command.calls(report, session);
  report::ReportOptions& options = request.options;
  command.add_page(request);
  command.add("brief", "one page on the answer of tune, for someone who decides", request.brief);
  command.add("x", "PARAM", "draw against this parameter alone (default: each that was varied)",
              options.x);
  command.add("by", "PARAM", "draw a line for each value of this parameter", options.by);
  command.options.push_back(
      {"gpu_price", "PRICE", "dollars an hour, as 2.50/h or for one card as h100=2.50/h",
       Takes::repeats,
       [&](const std::string& text) { options.prices.push_back(parse_price(text)); }});
  command.add("defender", "NAME",
              "the id, name or host of the defender that advantages are against", options.defender);
  return command;
}

}  // namespace gpubench::commands
