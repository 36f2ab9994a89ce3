#include "measure/ceiling/published.hpp"
#include "measure/records/files/record_fields.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench {
namespace {

Json json_of(const PublishedRate& rate) {
  Json json;
  json["hashes_per_second"] = rate.hashes_per_second;
  json["source"] = name_of(Source::imported);
  json["software"] = rate.software;
  json["imported_from"] = rate.source;
  json["scaled_from"] = if_set(rate.scaled_from);
  return json;
}

Json median_of(const std::optional<Samples>& series) {
  return series ? Json(series->median) : Json();
}

void add_headline(Json& json, const Figures& figures) {
  json["hashes_per_second"] = figures.rate.median;
  json["spread"] = written(figures.rate.spread);
  json["warm_hashes_per_second"] = median_of(figures.warm_rate);
  json["latency_seconds"] = median_of(figures.latency);
  json["warm_latency_seconds"] = median_of(figures.warm_latency);
  write_fields(json, figures);
  const std::optional<Ceiling>& ceiling = figures.ceiling;
  json["ceiling_hashes_per_second"] = ceiling ? Json(ceiling->hashes_per_second) : Json();
  json["limited_by"] = ceiling ? Json(ceiling->limited_by) : Json();
  json["ceiling"] = written(ceiling);
  if (ceiling && ceiling->lookups == 0) json["ceiling"].erase("lookups");
}

void add_measurement(Json& json, const Figures& figures) {
  Json& sampling = json["sampling"];
  sampling["rate"] = written(figures.rate);
  sampling["warm_rate"] = written(figures.warm_rate);
  sampling["latency"] = written(figures.latency);
  sampling["warm_latency"] = written(figures.warm_latency);

  json["tuning"] = written(figures.tuning);
  json["tuning"]["source"] = if_set(figures.tuning_source);
  json["curve"] = written(figures.curve);
  json["probes"] = written(figures.probes);
  json["explanation"] = written(figures.explanation);
  Json& power = json["power"];
  if (!figures.power) return;
  const double watts = figures.power->watts;
  power = {{"watts", watts},
           {"hashes_per_joule", watts > 0 ? Json(figures.rate.median / watts) : Json()}};
  write_fields(power, *figures.power);
}

}  // namespace

void add_params(Json& record, const Params& params) {
  record["scheme"] = params.scheme().name;
  for (const Field& field : params.fields()) {
    record["params"][field.key] =
        std::visit([](const auto& value) { return Json(value); }, field.value);
  }
  record["memory_bytes"] = params.costly_bytes() ? Json(params.memory_bytes()) : Json();
}

void add_provenance(Json& record, const Provenance& provenance) {
  record["version"] = if_set(provenance.version);
  record["commit"] = if_set(provenance.commit);
  record["date"] = if_set(provenance.date);
  record["host"] = written(provenance.host);
}

std::string to_json(const DeviceInfo& device) { return one_line(written(device)); }

std::string to_json(const Record& record) {
  Json json;
  json["schema"] = schema_version;
  json["kind"] = "rate";
  add_params(json, *record.params);
  json["device"] = written(record.device);
  json["role"] = name_of(record.role);
  json["source"] = name_of(record.source);
  if (record.source == Source::imported) json["imported_from"] = record.imported_from;
  json["status"] = name_of(record.status);
  json["reason"] = if_set(record.reason);
  if (record.bytes_needed != 0) {
    json["bytes_needed"] = record.bytes_needed;
    json["bytes_free"] = record.bytes_free;
  }
  json["cores"] = if_set(record.cores);
  if (record.status == Status::ok && record.figures) {
    add_headline(json, *record.figures);
    if (const auto published = best_published(record)) json["published"] = json_of(*published);
    if (record.source == Source::measured) add_measurement(json, *record.figures);
  }
  json["checked_against"] = if_set(record.checked_against);
  json["flags"] = Json::array();
  json["warnings"] = Json::array();
  for (const Warning& warning : record.warnings) {
    json["flags"].push_back(warning.flag);
    json["warnings"].push_back(warning.message);
  }
  json["notes"] = record.notes;
  json["seconds"] = written(record.times);
  json["options"] = written(record.options);
  json["shard"] = if_set(record.shard);
  if (record.advice) add_advice(json, *record.advice);
  add_provenance(json, record.provenance);
  return one_line(json);
}

}  // namespace gpubench
