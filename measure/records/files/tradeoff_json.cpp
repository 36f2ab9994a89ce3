#include "measure/records/files/fields.hpp"

namespace gpubench {

void each_field(Attempt& attempt, const auto& visit) {
  visit("strategy", attempt.strategy, FieldRule::always);
  visit("computation_penalty", attempt.computation_penalty, FieldRule::positive);
  visit("more_than", attempt.more_than);
}

void each_field(Rung& rung, const auto& visit) {
  visit("mcost", rung.mcost, FieldRule::always);
  visit("computation_penalty", rung.computation, FieldRule::positive);
  visit("more_than", rung.more_than);
}

void each_field(Penalties& penalties, const auto& visit) {
  visit("computation_penalty", penalties.computation, FieldRule::positive);
  visit("more_than", penalties.more_than);
  visit("work_penalty", penalties.work);
  visit("depth_penalty", penalties.depth);
  visit("memory_time", penalties.memory_time);
  visit("spread", penalties.spread);
  visit("strategy", penalties.strategy);
  visit("inputs", penalties.inputs, FieldRule::always);
  visit("steps", penalties.steps, FieldRule::always);
  visit("honest_steps", penalties.honest_steps, FieldRule::always);
  visit("attack_bytes", penalties.attack_bytes);
  visit("tried", penalties.tried);
  visit("extrapolated_from", penalties.extrapolated_from);
}

void each_field(Execution& execution, const auto& visit) {
  visit("hash_hex", execution.hash_hex, FieldRule::always);
  visit("peak_bytes", execution.peak_bytes, FieldRule::always);
  visit("bookkeeping_bytes", execution.bookkeeping_bytes, FieldRule::always);
  visit("executed_steps", execution.steps, FieldRule::always);
  visit("simulated_steps", execution.simulated_steps, FieldRule::always);
  visit("executed_seconds", execution.seconds, FieldRule::always);
}

void each_field(Payoff& payoff, const auto& visit) {
  visit("device", payoff.device, FieldRule::always);
  visit("name", payoff.name, FieldRule::always);
  visit("pays", payoff.pays);
  visit("honest_ceiling_hashes_per_second", payoff.honest_hashes_per_second, FieldRule::always);
  visit("ceiling_hashes_per_second", payoff.hashes_per_second, FieldRule::always);
  visit("honest_in_flight", payoff.honest_in_flight, FieldRule::always);
  visit("in_flight", payoff.in_flight, FieldRule::always);
  visit("limited_by", payoff.limited_by);
}

void each_field(TradeoffOptions& options, const auto& visit) {
  visit("seed", options.seed, FieldRule::always);
  visit("inputs", options.inputs, FieldRule::always);
  visit("max_work", options.max_work);
  visit("strategy", options.strategy);
  visit("password_hex", options.password_hex);
  visit("salt_hex", options.salt_hex);
}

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
  json["least_keep"] = written(record.least_keep);
  json["computation_penalty"] = nullptr;
  if (record.penalties) write_fields(json, *record.penalties);
  if (record.execution) write_fields(json, *record.execution);
  json["against"] = written(record.payoffs);
  json["caveat"] = tradeoff_caveat;
  json["options"] = written(record.options);
  add_provenance(json, record.provenance);
  return one_line(json);
}

TradeoffRecord read_tradeoff(const Json& record) {
  const JsonField json(record);
  TradeoffRecord read{.graph = json["graph"].text(),
                      .nodes = json["nodes"].count(),
                      .reason = json["reason"].text(),
                      .keep = json["keep"].positive(),
                      .least_keep = read_as<std::optional<double>>(json["least_keep"]),
                      .payoffs = json["against"].list(read_as<Payoff>),
                      .options = read_as<TradeoffOptions>(json["options"]),
                      .provenance = read_provenance(record)};
  if (read.keep > 1) json["keep"].refuse("at most 1");
  if (const JsonField source = json["source"]) {
    read.source = source.choice({Source::modelled, Source::measured});
  }
  if (const JsonField status = json["status"]) {
    read.status = status.choice({Status::ok, Status::infeasible, Status::error, Status::mismatch});
  }
  if (json["scheme"] || read.graph.empty()) read.params = read_params(record);
  if (read.status == Status::ok) read.penalties = read_as<Penalties>(json);
  if (json["hash_hex"]) read.execution = read_as<Execution>(json);
  return read;
}

}  // namespace gpubench
