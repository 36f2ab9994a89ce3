#include "measure/records/files/fields.hpp"

namespace gpubench {

void each_field(Budget& budget, const auto& visit) {
  visit("latency_seconds", budget.latency_seconds);
  visit("percentile", budget.percentile);
  visit("memory_bytes", budget.memory_bytes);
  visit("least_memory_bytes", budget.least_memory_bytes);
  visit("total_memory_bytes", budget.total_memory_bytes);
  visit("logins_per_second", budget.logins_per_second);
  visit("cores", budget.cores);
  visit("core_quota", budget.core_quota);
  visit("attacker_below", budget.attacker_below);
  visit("policy", budget.policy);
}

void each_field(Load& load, const auto& visit) {
  visit("simulated", load.simulated);
  visit("overloaded", load.overloaded);
  visit("latency_seconds", load.latency_seconds);
  visit("median_seconds", load.median_seconds);
  visit("samples", load.samples);
  visit("hash_seconds", load.hash_seconds);
  visit("at_once", load.at_once);
  visit("cores_needed", load.cores_needed);
  visit("busy_cores", load.busy_cores);
  visit("mean_memory_bytes", load.mean_memory_bytes);
  visit("peak_memory_bytes", load.peak_memory_bytes);
  visit("hash_samples", load.hash_samples);
}

void each_field(Minimums& minimums, const auto& visit) {
  visit("rule_hashes_per_second", minimums.rule_hashes_per_second);
  visit("rule_cached_hashes_per_second", minimums.rule_cached_hashes_per_second);
  visit("meets_owasp", minimums.meets_owasp);
  visit("owasp_hashes_per_second", minimums.owasp_hashes_per_second);
}

void each_field(Optimum& optimum, const auto& visit) {
  visit("flags", optimum.flags);
  visit("memory_bytes", optimum.memory_bytes);
  visit("hashes_per_second", optimum.hashes_per_second);
  visit("minimums", optimum.minimums);
}

void each_field(Advice& advice, const auto& visit) {
  visit("kind", advice.kind);
  visit("run", advice.run);
  visit("records", advice.records);
  visit("rank", advice.rank);
  visit("against", advice.against);
  visit("trials", advice.trials, FieldRule::always);
  visit("misses", advice.misses, FieldRule::always);
  visit("limit", advice.limit);
  visit("reason", advice.reason);
  visit("remedy", advice.remedy);
  visit("budget", advice.budget);
  visit("load", advice.load);
  visit("minimums", advice.minimums);
  visit("allowed_seconds", advice.allowed_seconds);
  visit("equal_time_factor", advice.equal_time_factor);
  visit("optimum", advice.optimum);
}

void add_advice(Json& record, const Advice& advice) {
  record["recommended"] = advice.recommended;
  record["advice"] = written(advice);
}

std::shared_ptr<const Advice> read_advice(const Json& record) {
  const JsonField json(record);
  if (!json["recommended"]) return {};
  Advice advice{.recommended = json["recommended"].flag()};
  read_value(json["advice"], advice);
  return std::make_shared<Advice>(std::move(advice));
}

}  // namespace gpubench
