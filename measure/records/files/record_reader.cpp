#include <fmt/core.h>

#include "core/text.hpp"
#include "measure/records/files/columns.hpp"
#include "measure/records/files/record_fields.hpp"
#include "measure/records/standing.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

void complete_device(const JsonField& json, DeviceInfo& device) {
  if (!json["name"]) device.name = device.id;
  if (json["api"]) return;
  const std::string prefix = device.id.substr(0, device.id.find(':'));
  if (prefix == "cpu") device.api = "native";
  for (const char* api : {"cuda", "opencl", "model", "lib", "worker", "phs", "cmd"}) {
    if (prefix == api) device.api = api;
  }
}

Figures read_figures(const JsonField& record) {
  Figures figures{.tuning_source = record["tuning"]["source"].text()};
  // The headline figure is the one that counts, should the two differ.
  each_series(figures, [&]<class Series>(const char* key, const char* name, Series& series) {
    if (Optional<Series> && !record[key]) return;
    auto samples = read_as<Samples>(record["sampling"][name]);
    samples.median = record[key].positive();
    series = std::move(samples);
  });
  each_detail(figures, reader_of(record));
  each_field(figures, reader_of(record));
  if (!record["ceiling_hashes_per_second"]) return figures;
  Ceiling& ceiling = figures.ceiling.emplace(read_as<Ceiling>(record["ceiling"]));
  each_headline(ceiling, reader_of(record));
  if (!record["ceiling"]["kept_share"])
    ceiling.kept_share = 1 / real(std::max<std::uint64_t>(ceiling.keep, 1));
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

Record read_record(const JsonField& json) {
  Record record{.params = read_params(json), .warnings = read_warnings(json)};
  read_value(json, record);
  complete_device(json["device"], record.device);
  if (record.source == Source::imported && record.imported_from.empty())
    throw UsageError("\"imported_from\" is missing; it says who published the figure");
  if (json["recommended"]) {
    Advice advice{.recommended = json["recommended"].flag()};
    read_value(json["advice"], advice);
    record.advice = std::make_shared<Advice>(std::move(advice));
  }
  if (record.status == Status::ok) record.figures = read_figures(json);
  return record;
}

TradeoffRecord read_tradeoff(const JsonField& json) {
  auto record = read_as<TradeoffRecord>(json);
  if (record.keep > 1) json["keep"].refuse("at most 1");
  if (record.source == Source::imported) json["source"].refuse("one of modelled, measured");
  if (json["scheme"] || record.graph.empty()) record.params = read_params(json);
  if (record.status == Status::ok) record.penalties = read_as<Penalties>(json);
  if (json["hash_hex"]) record.execution = read_as<Execution>(json);
  return record;
}

// Returns whether it is a line of `check`.
bool add_checked(const JsonField& json, Results& into) {
  const std::string type = json["type"].text();
  if (type == "totals") into.without_hash += json["locked"].count();
  if (type != "check") return type == "totals";
  StoredSet set{.flaw = json["flaw"].text(), .count = json["count"].needed().count()};
  const std::string scheme = json["scheme"].needed().text();
  if (std::ranges::count(schemes(), scheme, &Scheme::name) != 0) {
    set.params = read_params(json);
  } else {
    set.unmodelled = shortened(scheme, 60);
    set.rounds = json["params"]["tcost"].count();
    set.cost_unknown = !json["change"] && !json["cost"];
  }
  into.checked.push_back({std::move(set), json["passed"].needed().flag()});
  return true;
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

ParamsPtr read_params(const JsonField& json) {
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

// Data frames count from 1970: by default in milliseconds, or else in seconds, µs or ns.
std::string read_date(const JsonField& json) {
  if (!json.is_number()) return json.text();
  double seconds = json.number();
  while (seconds >= 1e11) seconds /= 1000;
  if (seconds < 1e9 || seconds >= 1e10)
    json.refuse("a date such as 2026-01-31T12:00:00Z, or the milliseconds since 1970");
  return utc_date(static_cast<std::time_t>(seconds));
}

bool is_record(const Json& object) {
  // A plan that was cut down from records may still have this key.
  const auto schema = object.find("schema");
  if (schema == object.end()) return false;
  return *schema != schema_version || object.contains("status") || object.contains("kind");
}

std::string add_result(const Json& record, Results& into) {
  const JsonField json(record);
  if (!json["schema"] && add_checked(json, into)) return "";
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
    const Record& added = into.records.emplace_back(read_record(json));
    const std::string remark = unknown_parameter(record, added.params->scheme());
    return remark.empty() ? unknown_date(added.provenance) : remark;
  }
  if (kind == "leak") {
    into.leaks.emplace_back(read_as<LeakRecord>(json)).params = read_params(json);
    return unknown_parameter(record, into.leaks.back().params->scheme());
  }
  if (kind != "tradeoff") return "passed over a record of the unknown kind " + in_quotes(kind);
  const TradeoffRecord& added = into.tradeoffs.emplace_back(read_tradeoff(json));
  const std::string remark = added.params ? unknown_parameter(record, added.params->scheme()) : "";
  return remark.empty() ? unknown_date(added.provenance) : remark;
}

}  // namespace gpubench
