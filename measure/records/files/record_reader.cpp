#include "measure/records/files/record_reader.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "measure/records/files/columns.hpp"
#include "measure/records/files/record_fields.hpp"
#include "measure/records/standing.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

DeviceInfo read_device(const JsonField& json) {
  auto device = read_as<DeviceInfo>(json);
  if (!json["name"]) device.name = device.id;
  if (!json["api"]) {
    const std::string prefix = device.id.substr(0, device.id.find(':'));
    if (prefix == "cpu") device.api = "native";
    for (const char* api : {"cuda", "opencl", "model", "lib", "worker", "phs", "cmd"}) {
      if (prefix == api) device.api = api;
    }
  }
  return device;
}

// The headline figure is the one that counts, should the two differ.
std::optional<Samples> read_series(const JsonField& headline, const JsonField& json) {
  if (!headline) return {};
  auto series = read_as<Samples>(json);
  series.median = headline.positive();
  return series;
}

Ceiling read_ceiling(const JsonField& record) {
  const JsonField json = record["ceiling"];
  auto ceiling = read_as<Ceiling>(json);
  ceiling.hashes_per_second = record["ceiling_hashes_per_second"].positive();
  ceiling.limited_by = record["limited_by"].text();
  if (!json["kept_share"]) ceiling.kept_share = 1 / real(std::max<std::uint64_t>(ceiling.keep, 1));
  return ceiling;
}

Figures read_figures(const JsonField& record) {
  const JsonField sampling = record["sampling"];
  const JsonField tuning = record["tuning"];
  Figures figures{
      .rate = *read_series(record["hashes_per_second"].needed(), sampling["rate"]),
      .warm_rate = read_series(record["warm_hashes_per_second"], sampling["warm_rate"]),
      .latency = read_series(record["latency_seconds"], sampling["latency"]),
      .warm_latency = read_series(record["warm_latency_seconds"], sampling["warm_latency"]),
      .tuning = read_as<Tuning>(tuning),
      .tuning_source = tuning["source"].text()};
  read_value(record, figures);
  read_value(record["spread"], figures.rate.spread);
  read_value(record["probes"], figures.probes);
  read_value(record["curve"], figures.curve);
  read_value(record["power"], figures.power);
  read_value(record["explanation"], figures.explanation);
  if (record["ceiling_hashes_per_second"]) figures.ceiling = read_ceiling(record);
  return figures;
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
      .options = read_as<Options>(json["options"]),
      .times = read_as<Times>(json["seconds"]),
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
  return {.version = json["version"].text(),
          .commit = json["commit"].text(),
          .date = read_date(json["date"]),
          .host = read_as<Host>(json["host"])};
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
