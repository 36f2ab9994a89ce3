#include "ceiling/published.hpp"
#include "records/files/json.hpp"
#include "records/modelled.hpp"

namespace gpubench {
namespace {

Json json_of(double number) { return number; }

Json json_of(std::uint64_t count) { return count; }

Json json_of(const DeviceInfo& device) {
  Json json;
  json["id"] = device.id;
  json["name"] = device.name;
  json["kind"] = name_of(device.kind);
  json["api"] = device.api;
  json["driver"] = if_set(device.driver);
  json["pci_address"] = if_set(device.pci_address);
  json["memory_bytes"] = if_set(device.memory_bytes);
  json["compute_units"] = if_set(device.compute_units);
  json["clock_hertz"] = if_set(device.clock_hertz);
  json["bytes_per_second"] = if_set(device.bytes_per_second);
  json["cache_bytes"] = if_set(device.cache_bytes);
  json["shared_bytes_per_unit"] = if_set(device.shared_bytes_per_unit);
  return json;
}

Json json_of(const Samples& series) {
  Json json;
  json["median"] = series.median;
  json["spread"] = series.spread ? Json(*series.spread) : Json();
  json["outliers"] = series.outliers;
  json["stopped"] = series.stopped;
  json["samples"] = series.samples;
  return json;
}

Json json_of(const Ceiling& ceiling) {
  Json json;
  json["compute"] = ceiling.compute;
  json["bandwidth"] = ceiling.bandwidth;
  json["capacity"] = ceiling.capacity;
  if (ceiling.lookups > 0) json["lookups"] = ceiling.lookups;
  json["chain_seconds"] = ceiling.chain_seconds;
  json["in_flight"] = ceiling.in_flight;
  json["keep"] = ceiling.keep;
  json["kept_share"] = ceiling.kept_share;
  json["basis"] = ceiling.basis;
  json["with_host_memory"] = if_set(ceiling.with_host_memory);
  return json;
}

Json json_of(const PublishedRate& rate) {
  Json json;
  json["hashes_per_second"] = rate.hashes_per_second;
  json["source"] = name_of(Source::imported);
  json["software"] = rate.software;
  json["imported_from"] = rate.source;
  json["scaled_from"] = if_set(rate.scaled_from);
  return json;
}

Json json_of(const Probes& probes) {
  Json json;
  json["copy_bytes_per_second"] = if_set(probes.copy_bytes_per_second);
  json["instruction_seconds"] = if_set(probes.instruction_seconds);
  json["operations_per_second"] = if_set(probes.operations_per_second);
  json["shuffle_seconds"] = if_set(probes.shuffle_seconds);
  json["shared_read_seconds"] = if_set(probes.shared_read_seconds);
  return json;
}

Json json_of(const Explanation& explanation) {
  Json json;
  json["traffic_bytes_per_second"] = explanation.traffic_bytes_per_second;
  json["resident"] = explanation.resident;
  json["cycles_per_step"] = if_set(explanation.cycles_per_step);
  json["clock_hertz"] = if_set(explanation.clock_hertz);
  json["clock_source"] = if_set(explanation.clock_source);
  json["held_by"] = explanation.held_by;
  json["reason"] = explanation.reason;
  return json;
}

Json json_of(const Times& times) {
  Json json;
  json["total"] = times.total;
  json["compile"] = times.compile;
  json["tune"] = times.tune;
  json["probe"] = times.probe;
  json["check"] = times.check;
  json["timed"] = times.timed;
  return json;
}

Json json_of(const Options& options) {
  Json json;
  json["max_time_seconds"] = options.max_seconds;
  json["cores"] = if_set(options.cores);
  json["kernel"] = if_set(options.kernel);
  json["skipped_kernels"] = if_set(options.skipped_kernels);
  json["batch"] = if_set(options.batch);
  json["group"] = if_set(options.group);
  json["device_memory_bytes"] = options.memory_cap == unlimited ? Json() : Json(options.memory_cap);
  json["patience_seconds"] = if_set(options.patience_seconds);
  json["seed"] = options.seed;
  return json;
}

template <class Value>
Json json_of(const std::optional<Value>& value) {
  return value ? json_of(*value) : Json();
}

Json median_of(const std::optional<Samples>& series) {
  return series ? Json(series->median) : Json();
}

void add_headline(Json& json, const Figures& figures) {
  json["hashes_per_second"] = figures.rate.median;
  json["spread"] = json_of(figures.rate.spread);
  json["warm_hashes_per_second"] = median_of(figures.warm_rate);
  json["latency_seconds"] = median_of(figures.latency);
  json["warm_latency_seconds"] = median_of(figures.warm_latency);
  json["cpu_seconds_per_hash"] = json_of(figures.cpu_seconds_per_hash);
  json["peak_memory_bytes"] = json_of(figures.peak_memory_bytes);
  json["batch"] = figures.tuning.batch;
  json["device_memory_bytes"] = figures.device_memory_bytes;
  json["hashes_timed"] = figures.hashes_timed;
  json["verified"] = figures.verified;
  const std::optional<Ceiling>& ceiling = figures.ceiling;
  json["ceiling_hashes_per_second"] = ceiling ? Json(ceiling->hashes_per_second) : Json();
  json["limited_by"] = ceiling ? Json(ceiling->limited_by) : Json();
  json["ceiling"] = json_of(ceiling);
}

void add_measurement(Json& json, const Figures& figures) {
  Json& sampling = json["sampling"];
  sampling["rate"] = json_of(figures.rate);
  sampling["warm_rate"] = json_of(figures.warm_rate);
  sampling["latency"] = json_of(figures.latency);
  sampling["warm_latency"] = json_of(figures.warm_latency);

  Json& tuning = json["tuning"];
  tuning["kernel"] = if_set(figures.tuning.kernel);
  tuning["batch"] = figures.tuning.batch;
  tuning["group"] = if_set(figures.tuning.group);
  tuning["depth"] = if_set(figures.tuning.depth);
  tuning["slice"] = if_set(figures.tuning.slice);
  tuning["keep"] = if_set(figures.tuning.keep);
  tuning["source"] = if_set(figures.tuning_source);

  Json& curve = json["curve"] = Json::array();
  for (const CurvePoint& point : figures.curve) {
    Json& entry = curve.emplace_back();
    entry["batch"] = point.batch;
    entry["device_memory_bytes"] = point.memory_bytes;
    entry["hashes_per_second"] = point.hashes_per_second;
    entry["estimated"] = point.estimated;
  }
  json["probes"] = json_of(figures.probes);
  json["explanation"] = json_of(figures.explanation);

  Json& power = json["power"];
  if (!figures.power) return;
  const double watts = figures.power->watts;
  power["watts"] = if_set(watts);
  power["hashes_per_joule"] = watts > 0 ? Json(figures.rate.median / watts) : Json();
  power["core_megahertz"] = if_set(figures.power->core_megahertz);
  power["memory_megahertz"] = if_set(figures.power->memory_megahertz);
  power["throttling"] = figures.power->throttling;
  power["readings"] = figures.power->readings;
  power["busy_seconds"] = if_set(figures.power->busy_seconds);
  power["idle_seconds"] = if_set(figures.power->idle_seconds);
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
  Json& host = record["host"];
  host["name"] = if_set(provenance.host.name);
  host["os"] = if_set(provenance.host.os);
  host["cpu"] = if_set(provenance.host.cpu);
  host["cores"] = if_set(provenance.host.cores);
  host["memory_bytes"] = if_set(provenance.host.memory_bytes);
  host["huge_pages"] = if_set(provenance.host.huge_pages);
}

std::string to_json(const DeviceInfo& device) { return one_line(json_of(device)); }

std::string to_json(const Record& record) {
  Json json;
  json["schema"] = schema_version;
  json["kind"] = "rate";
  add_params(json, *record.params);
  json["device"] = json_of(record.device);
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
  json["seconds"] = json_of(record.times);
  json["options"] = json_of(record.options);
  json["shard"] = if_set(record.shard);
  if (record.advice) add_advice(json, *record.advice);
  add_provenance(json, record.provenance);
  return one_line(json);
}

}  // namespace gpubench
