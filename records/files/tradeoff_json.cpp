#include "input/json_field.hpp"
#include "records/files/json.hpp"

namespace gpubench {
namespace {

Json if_present(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

void add_penalties(Json& json, const Penalties& penalties) {
  json["computation_penalty"] = penalties.computation;
  json["more_than"] = penalties.more_than;
  json["depth_penalty"] = if_present(penalties.depth);
  json["memory_time"] = if_present(penalties.memory_time);
  json["spread"] = if_present(penalties.spread);
  json["strategy"] = if_set(penalties.strategy);
  json["inputs"] = penalties.inputs;
  json["steps"] = penalties.steps;
  json["honest_steps"] = penalties.honest_steps;
  json["attack_bytes"] = if_set(penalties.attack_bytes);
  Json& tried = json["tried"] = Json::array();
  for (const Attempt& attempt : penalties.tried) {
    Json& entry = tried.emplace_back();
    entry["strategy"] = attempt.strategy;
    entry["computation_penalty"] = attempt.computation_penalty;
    entry["more_than"] = attempt.more_than;
  }
}

void add_execution(Json& json, const Execution& execution) {
  json["hash_hex"] = execution.hash_hex;
  json["peak_bytes"] = execution.peak_bytes;
  json["bookkeeping_bytes"] = execution.bookkeeping_bytes;
  json["executed_steps"] = execution.steps;
  json["simulated_steps"] = execution.simulated_steps;
  json["executed_seconds"] = execution.seconds;
}

void add_payoff(Json& json, const Payoff& payoff) {
  json["device"] = payoff.device;
  json["name"] = payoff.name;
  json["pays"] = payoff.pays;
  json["honest_ceiling_hashes_per_second"] = payoff.honest_hashes_per_second;
  json["ceiling_hashes_per_second"] = payoff.hashes_per_second;
  json["honest_in_flight"] = payoff.honest_in_flight;
  json["in_flight"] = payoff.in_flight;
  json["limited_by"] = if_set(payoff.limited_by);
}

void add_options(Json& json, const TradeoffOptions& options) {
  json["seed"] = options.seed;
  json["inputs"] = options.inputs;
  json["max_work"] = if_set(options.max_work);
  json["strategy"] = if_set(options.strategy);
  json["password_hex"] = if_set(options.password_hex);
  json["salt_hex"] = if_set(options.salt_hex);
}

Attempt read_attempt(const JsonField& json) {
  return {json["strategy"].text(), json["computation_penalty"].positive(),
          json["more_than"].flag()};
}

Penalties read_penalties(const JsonField& json) {
  return {.computation = json["computation_penalty"].positive(),
          .more_than = json["more_than"].flag(),
          .depth = json["depth_penalty"].number_if_given(),
          .memory_time = json["memory_time"].number_if_given(),
          .spread = json["spread"].number_if_given(),
          .strategy = json["strategy"].text(),
          .inputs = json["inputs"].count(1),
          .steps = json["steps"].number(),
          .honest_steps = json["honest_steps"].number(),
          .attack_bytes = json["attack_bytes"].count(),
          .tried = json["tried"].list(read_attempt)};
}

Execution read_execution(const JsonField& json) {
  return {.hash_hex = json["hash_hex"].text(),
          .peak_bytes = json["peak_bytes"].count(),
          .bookkeeping_bytes = json["bookkeeping_bytes"].count(),
          .steps = json["executed_steps"].count(),
          .simulated_steps = json["simulated_steps"].count(),
          .seconds = json["executed_seconds"].number()};
}

Payoff read_payoff(const JsonField& json) {
  return {.device = json["device"].text(),
          .name = json["name"].text(),
          .pays = json["pays"].flag(),
          .honest_hashes_per_second = json["honest_ceiling_hashes_per_second"].number(),
          .hashes_per_second = json["ceiling_hashes_per_second"].number(),
          .honest_in_flight = json["honest_in_flight"].count(),
          .in_flight = json["in_flight"].count(),
          .limited_by = json["limited_by"].text()};
}

TradeoffOptions read_tradeoff_options(const JsonField& json) {
  const TradeoffOptions usual;
  return {.seed = json["seed"].count(usual.seed),
          .inputs = json["inputs"].count(usual.inputs),
          .max_work = json["max_work"].count(),
          .strategy = json["strategy"].text(),
          .password_hex = json["password_hex"].text(),
          .salt_hex = json["salt_hex"].text()};
}

}  // namespace

std::string to_json(const TradeoffRecord& record) {
  Json json;
  json["schema"] = schema_version;
  json["kind"] = "tradeoff";
  if (record.params) add_params(json, *record.params);
  json["graph"] = if_set(record.graph);
  json["nodes"] = if_set(record.nodes);
  json["source"] = name_of(record.source);
  json["status"] = name_of(record.status);
  json["reason"] = if_set(record.reason);
  json["keep"] = record.keep;
  json["least_keep"] = if_present(record.least_keep);
  json["computation_penalty"] = nullptr;
  if (record.penalties) add_penalties(json, *record.penalties);
  if (record.execution) add_execution(json, *record.execution);
  Json& payoffs = json["against"] = Json::array();
  for (const Payoff& payoff : record.payoffs) add_payoff(payoffs.emplace_back(), payoff);
  json["caveat"] = tradeoff_caveat;
  add_options(json["options"], record.options);
  add_provenance(json, record.provenance);
  return one_line(json);
}

TradeoffRecord read_tradeoff(const Json& record) {
  const JsonField json(record);
  TradeoffRecord read{.graph = json["graph"].text(),
                      .nodes = json["nodes"].count(),
                      .reason = json["reason"].text(),
                      .keep = json["keep"].positive(),
                      .least_keep = json["least_keep"].number_if_given(),
                      .payoffs = json["against"].list(read_payoff),
                      .options = read_tradeoff_options(json["options"]),
                      .provenance = read_provenance(record)};
  if (read.keep > 1) json["keep"].refuse("at most 1");
  if (const JsonField source = json["source"]) {
    read.source = source.choice({Source::modelled, Source::measured});
  }
  if (const JsonField status = json["status"]) {
    read.status = status.choice({Status::ok, Status::infeasible, Status::error, Status::mismatch});
  }
  if (json["scheme"] || read.graph.empty()) read.params = read_params(record);
  if (read.status == Status::ok) read.penalties = read_penalties(json);
  if (json["hash_hex"]) read.execution = read_execution(json);
  return read;
}

}  // namespace gpubench
