#include "measure/records/files/record_fields.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench {
namespace {

void add_figures(Json& json, const Record& record, Figures& figures) {
  const bool is_measured = record.source == Source::measured;
  each_series(figures,
              [&](const char* key, const char* name, const std::optional<Samples>& series) {
                json[key] = series ? Json(series->median) : Json();
                if (is_measured) json["sampling"][name] = written(series);
              });
  each_field(figures, writer_to(json));
  Ceiling ceiling = figures.ceiling.value_or(Ceiling{});
  each_headline(ceiling,
                [&](const char* key, const auto& value, auto...) { json[key] = if_set(value); });
  json["ceiling"] = written(figures.ceiling);
  if (const auto rate = best_published(record)) {
    json["published"] = {{"hashes_per_second", rate->hashes_per_second},
                         {"source", name_of(Source::imported)},
                         {"software", rate->software},
                         {"imported_from", rate->source},
                         {"scaled_from", if_set(rate->scaled_from)}};
  }
  if (!is_measured) return;
  each_detail(figures, writer_to(json));
  json["tuning"]["source"] = if_set(figures.tuning_source);
  if (const auto& power = figures.power)
    json["power"]["hashes_per_joule"] =
        power->watts > 0 ? Json(figures.rate.median / power->watts) : Json();
}

}  // namespace

void add_params(Json& record, const Params& params) {
  record["scheme"] = params.scheme().name;
  for (const Field& field : params.fields())
    record["params"][field.key] =
        std::visit([](const auto& value) { return Json(value); }, field.value);
  record["memory_bytes"] = written(params.costly_bytes());
}

Json json_of(const DeviceInfo& device) { return written(device); }

Json json_of(const Record& record) {
  Json json{{"schema", schema_version}, {"kind", "rate"}};
  add_params(json, *record.params);
  if (record.status == Status::ok && record.figures)
    add_figures(json, record, for_listing(*record.figures));
  json["flags"] = Json::array();
  json["warnings"] = Json::array();
  for (const Warning& warning : record.warnings) {
    json["flags"].push_back(warning.flag);
    json["warnings"].push_back(warning.message);
  }
  if (record.advice) {
    json["recommended"] = record.advice->recommended;
    json["advice"] = written(*record.advice);
  }
  each_field(for_listing(record), writer_to(json));
  return json;
}

std::string to_json(const Record& record) { return one_line(json_of(record)); }

std::string to_json(const LeakRecord& record) {
  Json json{{"schema", schema_version}, {"kind", "leak"}};
  add_params(json, *record.params);
  each_field(for_listing(record), writer_to(json));
  return one_line(json);
}

std::string to_json(const TradeoffRecord& record) {
  Json json{{"schema", schema_version}, {"kind", "tradeoff"}};
  if (record.params) add_params(json, *record.params);
  json["computation_penalty"] = nullptr;
  if (record.penalties) each_field(for_listing(*record.penalties), writer_to(json));
  if (record.execution) each_field(for_listing(*record.execution), writer_to(json));
  json["caveat"] = tradeoff_caveat;
  each_field(for_listing(record), writer_to(json));
  return one_line(json);
}

}  // namespace gpubench
