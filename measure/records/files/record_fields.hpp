#pragma once

#include "measure/records/files/fields.hpp"

// The parts of a record of a rate. docs/record.md says what each field means.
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
  visit("lookups", ceiling.lookups);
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

// Those that stand in the record itself, just as they are.
void each_field(Figures& figures, const auto& visit) {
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

}  // namespace gpubench
