#include <fmt/core.h>

#include "commands/options.hpp"
#include "commands/pages.hpp"

namespace gpubench::commands {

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
  for (const std::string& id : with_every_model(request.devices, built_in_cards())) {
    if (!id.starts_with(model_prefix))
      throw UsageError(keyed("device"), id,
                       "a report measures nothing; give model:CARD or model:all");
    report::add_modelled_card(built_in_cards().find(catalogue_id(id)), results.records);
  }
  report::keep_only(request.only, results);
  if (lower_case(options.by) == report::by_device) options.by = report::by_device;
  const bool is_by_parameter = !options.by.empty() && options.by != report::by_device;
  if (!options.x.empty() || is_by_parameter) {
    const Join join = join_records(results.records, options.defender);
    if (!options.x.empty()) options.x = report::varied_parameter(join, keyed("x"), options.x);
    if (is_by_parameter) options.by = report::varied_parameter(join, keyed("by"), options.by);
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
       "report front.jsonl --only scheme=lyra2 --device model:all --by device -o cards.html",
       "report server.jsonl gpu.jsonl --gpu-price 2.50/h",
       "report stored.jsonl server.jsonl --brief -o brief.html",
       "report results.jsonl hashcat.csv --defender login1 -o report.md --figures figures"},
      "records of run, tune or tradeoff, the JSON of check, a CSV of figures from elsewhere, or "
      "the text of hashcat "
      "-b"};
  ReportRequest& request = command.calls(report, session);
  report::ReportOptions& options = request.options;
  command.add_page(request);
  command.add("brief", "one page on the answer of tune, for someone who decides", request.brief);
  command.add("x", "PARAM", "draw against this parameter alone (default: each that was varied)",
              options.x);
  command.add("by", "PARAM",
              "draw a line for each value of this parameter, or with `device` for each card",
              options.by);
  command.options.push_back(
      {"only", "KEY=VALUE", "keep these schemes, devices or parameters; it takes a list",
       Takes::list, [&](const std::string& text) { report::add_to_filter(request.only, text); }});
  command.add("device", "ID", "model this card too, or with model:all every card", request.devices);
  command.add_prices(options.prices);
  command.add("defender", "NAME",
              "the id, name or host of the defender that advantages are against", options.defender);
  return command;
}

}  // namespace gpubench::commands
