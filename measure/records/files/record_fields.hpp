#pragma once

#include "measure/records/files/fields.hpp"

// The parts of a record. docs/record.md says what each field means.
namespace gpubench {

void each_field(DeviceInfo& device, const auto& visit) {
  visit("id", device.id, FieldRule::needed);
  visit("name", device.name, FieldRule::always);
  visit("kind", device.kind, FieldRule::needed);
  visit("api", device.api, FieldRule::always);
  visit("driver", device.driver);
  visit("pci_address", device.pci_address);
  visit("memory_bytes", device.memory_bytes);
  visit("compute_units", device.compute_units);
  visit("clock_hertz", device.clock_hertz);
  visit("bytes_per_second", device.bytes_per_second);
  visit("cache_bytes", device.cache_bytes);
  visit("shared_bytes_per_unit", device.shared_bytes_per_unit);
}

void each_field(Samples& series, const auto& visit) {
  visit("median", series.median, FieldRule::always);
  visit("spread", series.spread);
  visit("outliers", series.outliers, FieldRule::always);
  visit("stopped", series.stopped, FieldRule::always);
  visit("samples", series.samples, FieldRule::always);
}

void each_field(Ceiling& ceiling, const auto& visit) {
  visit("compute", ceiling.compute, FieldRule::always);
  visit("bandwidth", ceiling.bandwidth, FieldRule::always);
  visit("capacity", ceiling.capacity, FieldRule::always);
  visit("lookups", ceiling.lookups, FieldRule::omitted_if_unset);
  visit("chain_seconds", ceiling.chain_seconds, FieldRule::always);
  visit("in_flight", ceiling.in_flight, FieldRule::always);
  visit("keep", ceiling.keep, FieldRule::always);
  visit("kept_share", ceiling.kept_share, FieldRule::always);
  visit("basis", ceiling.basis, FieldRule::always);
  visit("with_host_memory", ceiling.with_host_memory);
}

void each_field(Tuning& tuning, const auto& visit) {
  visit("kernel", tuning.kernel);
  visit("batch", tuning.batch, FieldRule::always);
  visit("group", tuning.group);
  visit("depth", tuning.depth);
  visit("slice", tuning.slice);
  visit("keep", tuning.keep);
}

void each_field(CurvePoint& point, const auto& visit) {
  visit("batch", point.batch, FieldRule::always);
  visit("device_memory_bytes", point.memory_bytes, FieldRule::always);
  visit("hashes_per_second", point.hashes_per_second, FieldRule::needed);
  visit("estimated", point.estimated);
}

void each_field(Probes& probes, const auto& visit) {
  visit("copy_bytes_per_second", probes.copy_bytes_per_second);
  visit("instruction_seconds", probes.instruction_seconds);
  visit("operations_per_second", probes.operations_per_second);
  visit("shuffle_seconds", probes.shuffle_seconds);
  visit("shared_read_seconds", probes.shared_read_seconds);
}

void each_field(Explanation& explanation, const auto& visit) {
  visit("traffic_bytes_per_second", explanation.traffic_bytes_per_second, FieldRule::always);
  visit("resident", explanation.resident, FieldRule::always);
  visit("cycles_per_step", explanation.cycles_per_step);
  visit("clock_hertz", explanation.clock_hertz);
  visit("clock_source", explanation.clock_source);
  visit("held_by", explanation.held_by, FieldRule::always);
  visit("reason", explanation.reason, FieldRule::always);
}

void each_field(Power& power, const auto& visit) {
  visit("watts", power.watts);
  visit("core_megahertz", power.core_megahertz);
  visit("memory_megahertz", power.memory_megahertz);
  visit("throttling", power.throttling, FieldRule::always);
  visit("readings", power.readings, FieldRule::always);
  visit("busy_seconds", power.busy_seconds);
  visit("idle_seconds", power.idle_seconds);
}

// Those that stand in the record itself, and not under `ceiling`.
void each_headline(Ceiling& ceiling, const auto& visit) {
  visit("ceiling_hashes_per_second", ceiling.hashes_per_second, FieldRule::positive);
  visit("limited_by", ceiling.limited_by);
}

// With the key of its median in the record, and then its own under `sampling`.
void each_series(auto& figures, const auto& visit) {
  visit("hashes_per_second", "rate", figures.rate);
  visit("warm_hashes_per_second", "warm_rate", figures.warm_rate);
  visit("latency_seconds", "latency", figures.latency);
  visit("warm_latency_seconds", "warm_latency", figures.warm_latency);
}

// Those that only a measurement has.
void each_detail(Figures& figures, const auto& visit) {
  visit("tuning", figures.tuning);
  visit("curve", figures.curve);
  visit("probes", figures.probes);
  visit("explanation", figures.explanation);
  visit("power", figures.power);
}

void each_field(Figures& figures, const auto& visit) {
  visit("spread", figures.rate.spread);
  visit("cpu_seconds_per_hash", figures.cpu_seconds_per_hash);
  visit("peak_memory_bytes", figures.peak_memory_bytes);
  visit("startup_seconds", figures.startup_seconds);
  visit("batch", figures.tuning.batch, FieldRule::always);
  visit("device_memory_bytes", figures.device_memory_bytes, FieldRule::always);
  visit("hashes_timed", figures.hashes_timed, FieldRule::always);
  visit("verified", figures.verified, FieldRule::always);
}

void each_field(Times& times, const auto& visit) {
  visit("total", times.total, FieldRule::always);
  visit("compile", times.compile, FieldRule::always);
  visit("tune", times.tune, FieldRule::always);
  visit("probe", times.probe, FieldRule::always);
  visit("check", times.check, FieldRule::always);
  visit("timed", times.timed, FieldRule::always);
}

void each_field(Options& options, const auto& visit) {
  visit("max_time_seconds", options.max_seconds, FieldRule::always);
  visit("cores", options.cores);
  visit("kernel", options.kernel);
  visit("kernel_dir", options.kernel_dir);
  visit("kernel_digest", options.kernel_digest);
  visit("skipped_kernels", options.skipped_kernels);
  visit("batch", options.batch);
  visit("group", options.group);
  visit("device_memory_bytes", options.memory_cap, FieldRule::null_if_unlimited);
  visit("patience_seconds", options.patience_seconds);
  visit("seed", options.seed, FieldRule::always);
  visit("round", options.round, FieldRule::omitted_if_unset);
}

void each_field(Host& host, const auto& visit) {
  visit("name", host.name);
  visit("os", host.os);
  visit("cpu", host.cpu);
  visit("cpu_family", host.cpu_family);
  visit("cpu_model", host.cpu_model);
  visit("cpu_caches", host.cpu_caches);
  visit("compiler", host.compiler);
  visit("cores", host.cores);
  visit("memory_bytes", host.memory_bytes);
  visit("huge_pages", host.huge_pages);
}

void each_field(Provenance& provenance, const auto& visit) {
  visit("version", provenance.version);
  visit("commit", provenance.commit);
  visit("date", provenance.date, FieldRule::date);
  visit("host", provenance.host);
}

void each_field(Record& record, const auto& visit) {
  visit("device", record.device, FieldRule::needed);
  visit("role", record.role, FieldRule::needed);
  visit("source", record.source, FieldRule::needed);
  visit("imported_from", record.imported_from, FieldRule::omitted_if_unset);
  visit("status", record.status, FieldRule::needed);
  visit("reason", record.reason);
  visit("bytes_needed", record.bytes_needed, FieldRule::omitted_if_unset);
  visit("bytes_free", record.bytes_free,
        record.bytes_needed != 0 ? FieldRule::always : FieldRule::omitted_if_unset);
  visit("cores", record.cores);
  visit("checked_against", record.checked_against);
  visit("notes", record.notes, FieldRule::always);
  visit("seconds", record.times);
  visit("options", record.options);
  visit("shard", record.shard);
  each_field(record.provenance, visit);
}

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
  visit("stack", budget.stack, FieldRule::omitted_if_unset);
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
  visit("front", advice.front, FieldRule::omitted_if_unset);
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
  visit("timed_in", advice.timed_in, FieldRule::omitted_if_unset);
  visit("stood_in_for", advice.stood_in_for, FieldRule::omitted_if_unset);
  visit("settings", advice.settings, FieldRule::omitted_if_unset);
}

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

void each_field(LeakCeiling& ceiling, const auto& visit) {
  visit("device", ceiling.device, FieldRule::needed);
  visit("name", ceiling.name);
  visit("honest_ceiling_hashes_per_second", ceiling.honest_hashes_per_second, FieldRule::positive);
  visit("ceiling_hashes_per_second", ceiling.hashes_per_second, FieldRule::positive);
}

void each_field(LeakRecord& record, const auto& visit) {
  Source source = Source::modelled;
  visit("leak", record.leak, FieldRule::needed);
  visit("source", source, FieldRule::always);
  visit("status", record.status, FieldRule::needed);
  visit("reason", record.reason);
  visit("work_share", record.work_share);
  visit("memory_share", record.memory_share);
  visit("against", record.ceilings);
  visit("inputs", record.inputs);
  visit("seed", record.seed, FieldRule::always);
  each_field(record.provenance, visit);
}

void each_field(TradeoffRecord& record, const auto& visit) {
  visit("graph", record.graph);
  visit("nodes", record.nodes);
  visit("source", record.source, FieldRule::always);
  visit("status", record.status, FieldRule::always);
  visit("reason", record.reason);
  visit("keep", record.keep, FieldRule::positive);
  visit("least_keep", record.least_keep);
  visit("against", record.payoffs);
  visit("options", record.options);
  each_field(record.provenance, visit);
}

}  // namespace gpubench
