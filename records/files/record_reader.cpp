#include "records/files/record_reader.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "input/json_field.hpp"
#include "records/files/columns.hpp"
#include "records/files/json.hpp"
#include "records/standing.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

DeviceInfo read_device(const JsonField& json) {
  DeviceInfo device{.id = json["id"].needed().text(),
                    .name = json["name"].text(),
                    .kind = json["kind"].choice({DeviceKind::cpu, DeviceKind::gpu}),
                    .api = json["api"].text(),
                    .driver = json["driver"].text(),
                    .pci_address = json["pci_address"].text(),
                    .memory_bytes = json["memory_bytes"].count(),
                    .compute_units = json["compute_units"].count(),
                    .clock_hertz = json["clock_hertz"].number(),
                    .bytes_per_second = json["bytes_per_second"].number(),
                    .cache_bytes = json["cache_bytes"].count(),
                    .shared_bytes_per_unit = json["shared_bytes_per_unit"].count()};
  if (!json["name"]) device.name = device.id;
  if (!json["api"]) {
    const std::string prefix = device.id.substr(0, device.id.find(':'));
    if (prefix == "cpu") device.api = "native";
    for (const char* api : {"cuda", "opencl", "model", "phs", "cmd"}) {
      if (prefix == api) device.api = api;
    }
  }
  return device;
}

// The headline figure is the one that counts, should the two differ.
std::optional<Samples> read_series(const JsonField& headline, const JsonField& json) {
  if (!headline) return {};
  return Samples{.samples = json["samples"].numbers(),
                 .median = headline.positive(),
                 .spread = json["spread"].number_if_given(),
                 .outliers = json["outliers"].count(),
                 .stopped = json["stopped"].text()};
}

Ceiling read_ceiling(const JsonField& record) {
  const JsonField json = record["ceiling"];
  return {.hashes_per_second = record["ceiling_hashes_per_second"].positive(),
          .limited_by = record["limited_by"].text(),
          .compute = json["compute"].number(),
          .bandwidth = json["bandwidth"].number(),
          .capacity = json["capacity"].number(),
          .lookups = json["lookups"].number(),
          .chain_seconds = json["chain_seconds"].number(),
          .in_flight = json["in_flight"].count(),
          .keep = json["keep"].count(1),
          .kept_share =
              json["kept_share"].number(1 / real(std::max<std::uint64_t>(json["keep"].count(), 1))),
          .basis = json["basis"].text(),
          .with_host_memory = json["with_host_memory"].number()};
}

CurvePoint read_curve_point(const JsonField& json) {
  return {.batch = json["batch"].count(),
          .memory_bytes = json["device_memory_bytes"].count(),
          .hashes_per_second = json["hashes_per_second"].needed().number(),
          .estimated = json["estimated"].flag(true)};
}

Explanation read_explanation(const JsonField& json) {
  return {.traffic_bytes_per_second = json["traffic_bytes_per_second"].number(),
          .resident = json["resident"].count(),
          .cycles_per_step = json["cycles_per_step"].number(),
          .clock_hertz = json["clock_hertz"].number(),
          .clock_source = json["clock_source"].text(),
          .held_by = json["held_by"].text(),
          .reason = json["reason"].text()};
}

Figures read_figures(const JsonField& record) {
  const JsonField sampling = record["sampling"];
  const JsonField tuning = record["tuning"];
  Figures figures{
      .rate = *read_series(record["hashes_per_second"].needed(), sampling["rate"]),
      .warm_rate = read_series(record["warm_hashes_per_second"], sampling["warm_rate"]),
      .latency = read_series(record["latency_seconds"], sampling["latency"]),
      .warm_latency = read_series(record["warm_latency_seconds"], sampling["warm_latency"]),
      .tuning = {.kernel = tuning["kernel"].text(),
                 .batch = record["batch"].count(),
                 .group = tuning["group"].count(),
                 .depth = tuning["depth"].count(),
                 .slice = tuning["slice"].count(),
                 .keep = tuning["keep"].count()},
      .tuning_source = tuning["source"].text(),
      .device_memory_bytes = record["device_memory_bytes"].count(),
      .hashes_timed = record["hashes_timed"].count(),
      .verified = record["verified"].count(),
      .curve = record["curve"].list(read_curve_point)};
  if (const JsonField spread = record["spread"]) figures.rate.spread = spread.number();
  figures.cpu_seconds_per_hash = record["cpu_seconds_per_hash"].number_if_given();
  if (const JsonField peak = record["peak_memory_bytes"]) figures.peak_memory_bytes = peak.count();
  if (record["ceiling_hashes_per_second"]) figures.ceiling = read_ceiling(record);
  if (const JsonField probes = record["probes"]) {
    figures.probes = {.copy_bytes_per_second = probes["copy_bytes_per_second"].number(),
                      .instruction_seconds = probes["instruction_seconds"].number(),
                      .operations_per_second = probes["operations_per_second"].number(),
                      .shuffle_seconds = probes["shuffle_seconds"].number(),
                      .shared_read_seconds = probes["shared_read_seconds"].number()};
  }
  if (const JsonField json = record["explanation"]) figures.explanation = read_explanation(json);
  if (const JsonField power = record["power"]) {
    figures.power = {.watts = power["watts"].number(),
                     .core_megahertz = power["core_megahertz"].number(),
                     .memory_megahertz = power["memory_megahertz"].number(),
                     .throttling = power["throttling"].texts(),
                     .readings = power["readings"].count(),
                     .busy_seconds = power["busy_seconds"].number(),
                     .idle_seconds = power["idle_seconds"].number()};
  }
  return figures;
}

Options read_options(const JsonField& json) {
  const Options usual;
  return {.max_seconds = json["max_time_seconds"].number(usual.max_seconds),
          .cores = json["cores"].count(),
          .kernel = json["kernel"].text(),
          .batch = json["batch"].count(),
          .group = json["group"].count(),
          .memory_cap = json["device_memory_bytes"].count(usual.memory_cap),
          .seed = json["seed"].count(usual.seed),
          .patience_seconds = json["patience_seconds"].number(),
          .skipped_kernels = json["skipped_kernels"].texts()};
}

Times read_times(const JsonField& json) {
  return {.total = json["total"].number(),
          .compile = json["compile"].number(),
          .tune = json["tune"].number(),
          .probe = json["probe"].number(),
          .check = json["check"].number(),
          .timed = json["timed"].number()};
}

std::vector<Warning> read_warnings(const JsonField& record) {
  const std::vector<std::string> flags = record["flags"].texts();
  const std::vector<std::string> messages = record["warnings"].texts();
  std::vector<Warning> warnings(std::max(flags.size(), messages.size()));
  for (std::size_t i = 0; i < warnings.size(); ++i) {
    if (i < flags.size()) warnings[i].flag = flags[i];
    warnings[i].message = i < messages.size() ? messages[i] : flags[i];
  }
  return warnings;
}

Record read_record(const Json& object) {
  const JsonField json(object);
  Record record{
      .params = read_params(object),
      .device = read_device(json["device"].needed()),
      .role = json["role"].choice({Role::defender, Role::attacker}),
      .source = json["source"].choice({Source::measured, Source::modelled, Source::imported}),
      .status =
          json["status"].choice({Status::ok, Status::infeasible, Status::error, Status::mismatch}),
      .reason = json["reason"].text(),
      .bytes_needed = json["bytes_needed"].count(),
      .bytes_free = json["bytes_free"].count(),
      .cores = json["cores"].count(),
      .checked_against = json["checked_against"].text(),
      .options = read_options(json["options"]),
      .times = read_times(json["seconds"]),
      .warnings = read_warnings(json),
      .notes = json["notes"].texts(),
      .imported_from = json["imported_from"].text(),
      .shard = json["shard"].text(),
      .advice = read_advice(object),
      .provenance = read_provenance(object)};
  if (record.source == Source::imported && record.imported_from.empty()) {
    throw UsageError("\"imported_from\" is missing; it says who published the figure");
  }
  if (record.status == Status::ok) record.figures = read_figures(json);
  return record;
}

// Data frames count from 1970: by default in milliseconds, or else in seconds, µs or ns.
std::string read_date(const JsonField& json) {
  if (!json.is_number()) return json.text();
  double seconds = json.number();
  while (seconds >= 1e11) seconds /= 1000;
  if (seconds < 1e9 || seconds >= 1e10)
    json.refuse("a date such as 2026-01-31T12:00:00Z, or the milliseconds since 1970");
  return utc_date(static_cast<std::time_t>(seconds));
}

std::string unknown_parameter(const Json& record, const Scheme& scheme) {
  std::string remark;
  for (const auto& [key, value] : record.at("params").get_ref<const Json::object_t&>()) {
    if (value.is_null() || scheme.has(key)) continue;
    const std::string meant = key_in(scheme, parameter_meant_by(key));
    if (scheme.has(meant) && meant != "memory" && !record.at("params").contains(meant))
      throw UsageError(
          fmt::format("params has {}, which a record calls {}", in_quotes(key), meant));
    remark = fmt::format("ignored {}, which is no parameter of {}", in_quotes(key), scheme.name);
  }
  return remark;
}

// The date decides which of two records stands.
std::string unknown_date(const Provenance& provenance) {
  if (provenance.date.empty() || instant_of(provenance) > 0) return {};
  return "the date is not written as in 2026-01-31T12:00:00Z, so the record counts as the oldest";
}

}  // namespace

ParamsPtr read_params(const Json& record) {
  const JsonField json(record);
  const Scheme& scheme = find_scheme(json["scheme"].needed().text());
  const JsonField params = json["params"].needed();
  Settings settings;
  const std::string swept = scheme.has("mcost") ? "mcost" : scheme.time.key;
  settings[swept] = params[swept].needed().setting();
  for (const Setting& setting : scheme.settings) {
    if (const JsonField value = params[setting.key]) settings[setting.key] = value.setting();
  }
  return scheme.parse(std::move(settings));
}

Provenance read_provenance(const Json& record) {
  const JsonField json(record);
  const JsonField host = json["host"];
  return {.version = json["version"].text(),
          .commit = json["commit"].text(),
          .date = read_date(json["date"]),
          .host = {.name = host["name"].text(),
                   .os = host["os"].text(),
                   .cpu = host["cpu"].text(),
                   .cores = host["cores"].count(),
                   .memory_bytes = host["memory_bytes"].count(),
                   .huge_pages = host["huge_pages"].text()}};
}

bool is_record(const Json& object) {
  // A plan that was cut down from records may still have this key.
  const auto schema = object.find("schema");
  if (schema == object.end()) return false;
  return *schema != schema_version || object.contains("status") || object.contains("kind");
}

std::string add_result(const Json& record, Results& into) {
  const JsonField json(record);
  if (!json["schema"]) throw UsageError("\"schema\" is missing, so this is not a result record");
  const std::uint64_t schema = json["schema"].count();
  if (schema > schema_version) {
    throw UsageError(
        fmt::format("schema {} is newer than this program, which reads schema {}; "
                    "open it with a later release of lyra2-gpubench",
                    schema, schema_version));
  }
  if (schema == 0) throw UsageError("schema 0: there is no such schema; the first is 1");

  const std::string kind = lower_case(trimmed(json["kind"].text()));
  if (kind.empty() || kind == "rate") {
    const Record& added = into.records.emplace_back(read_record(record));
    const std::string remark = unknown_parameter(record, added.params->scheme());
    return remark.empty() ? unknown_date(added.provenance) : remark;
  }
  if (kind != "tradeoff") return "passed over a record of the unknown kind " + in_quotes(kind);
  const TradeoffRecord& added = into.tradeoffs.emplace_back(read_tradeoff(record));
  const std::string remark = added.params ? unknown_parameter(record, added.params->scheme()) : "";
  return remark.empty() ? unknown_date(added.provenance) : remark;
}

}  // namespace gpubench
