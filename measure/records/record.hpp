#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/error.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/advice.hpp"
#include "measure/records/provenance.hpp"
#include "measure/records/samples.hpp"

namespace gpubench {

enum class Role : std::uint8_t { defender, attacker };
enum class Source : std::uint8_t { measured, modelled, imported };
enum class Status : std::uint8_t { ok, infeasible, error, mismatch };

std::string_view name_of(Role role);
std::string_view name_of(Source source);
std::string_view name_of(Status status);
std::string_view name_of(DeviceKind kind);

// What the user asked of a measurement. With the parameters and the device, it repeats the run.
struct Options {
  double max_seconds = 10;               // for one record
  std::uint64_t cores = 0;               // 0 is all
  std::string kernel{};                  // empty leaves it to the tuner
  std::uint64_t batch = 0;               // 0 leaves it to the tuner
  std::uint64_t group = 0;               // threads in a work-group; 0 leaves it to the tuner
  std::uint64_t memory_cap = unlimited;  // on an attacker's device memory
  std::uint64_t seed = 1;                // of the inputs, and of the slots that are checked
  double patience_seconds = 0;           // for a hash of someone else's code; 0 is default_patience
  std::vector<std::string> skipped_kernels{};  // that the tuner must leave alone
  std::string kernel_dir{};  // both are empty unless the kernel text came from a user's folder
  std::string kernel_digest{};
  std::uint64_t round = 0;  // from 1, where the grid is measured several times over
};

struct CurvePoint {
  std::uint64_t batch = 0;
  std::uint64_t memory_bytes = 0;
  double hashes_per_second = 0;
  bool estimated = true;  // by the tuner, unchecked, and perhaps from slices of a hash
};

struct Power {
  double watts = 0;  // the figures are means over the readings
  double core_megahertz = 0;
  double memory_megahertz = 0;
  std::vector<std::string> throttling{};
  std::uint64_t readings = 0;
  double busy_seconds = 0;  // of hashing, while they were taken
  double idle_seconds = 0;  // between the batches, which a sensor averages in
};

// What a GPU's measured rate comes to, and what holds it below the ceiling.
struct Explanation {
  double traffic_bytes_per_second = 0;  // by the kernel's formula, before any cache
  std::uint64_t resident = 0;           // hashes that the card works on at once
  double cycles_per_step = 0;           // of one chain; 0 if no clock is known
  double clock_hertz = 0;
  std::string clock_source{};  // "nvml" or "stated"
  std::string held_by{};       // "traffic", "instructions", "memory", "batch" or "places"
  std::string reason{};        // the same for people, on one line
};

// All that a record says of speed. Only an `ok` record has any of it.
struct Figures {
  // An attacker's rate, or a defender's with allocation and wiping. A model's has no samples.
  Samples rate{};
  std::optional<Samples> warm_rate{};
  std::optional<Samples> latency{};
  std::optional<Samples> warm_latency{};
  Tuning tuning{};              // its batch is the hashes in flight
  std::string tuning_source{};  // "searched", "remembered", "given" or "default"
  std::uint64_t device_memory_bytes = 0;
  std::uint64_t hashes_timed = 0;
  std::uint64_t verified = 0;
  std::optional<double> cpu_seconds_per_hash{};
  std::optional<std::uint64_t> peak_memory_bytes{};  // of a program that makes one hash
  std::optional<double> startup_seconds{};           // of such a program; part of every time here
  std::optional<Ceiling> ceiling{};
  std::optional<Probes> probes{};
  std::vector<CurvePoint> curve{};
  std::optional<Power> power{};
  std::optional<Explanation> explanation{};
};

// Where a record's wall time went, in seconds.
struct Times {
  double total = 0;
  double compile = 0;
  double tune = 0;  // without the compiling
  double probe = 0;
  double check = 0;  // making trusted answers
  double timed = 0;  // the samples

  // What counts against --max-time. The rest is paid once, and would starve the first record.
  [[nodiscard]] double counted() const { return total - compile - probe; }
};

struct Warning {
  std::string flag{};     // for scripts: "overrun", "outliers", "busy-host", ...
  std::string message{};  // for people, with the remedy
};

// The result for one parameter set, device and role. docs/record.md describes its JSON.
struct Record {
  ParamsPtr params{};
  DeviceInfo device{};
  Role role = Role::attacker;
  Source source = Source::measured;
  Status status = Status::ok;
  std::string reason{};
  std::uint64_t bytes_needed = 0;  // both are set when memory makes it infeasible
  std::uint64_t bytes_free = 0;
  std::optional<Figures> figures{};  // present exactly when the status is ok
  std::uint64_t cores = 0;           // those given to a native CPU or to someone else's code
  std::string checked_against{};     // a device id
  Options options{};
  Times times{};
  std::vector<Warning> warnings{};  // the caller prints these to standard error
  std::vector<std::string> notes{};
  std::string imported_from{};             // who published an imported figure
  std::string shard{};                     // the share of a sweep that made it, such as "2/4"
  std::shared_ptr<const Advice> advice{};  // large, and null in all records but those of `tune`
  Provenance provenance{};

  // Each ends the record with no figures.
  void fail(Status how, std::string why);
  void refuse(const Infeasible& cause);

  [[nodiscard]] bool had_busy_host() const {
    return std::ranges::count(warnings, "busy-host", &Warning::flag) != 0;
  }
  // Whether the program should exit with 1. An infeasible point is an answer, not a failure.
  [[nodiscard]] bool failed() const {
    return status == Status::error || status == Status::mismatch;
  }
};

// One line, with no newline.
std::string to_json(const Record& record);

// Memory, or lanes that do not divide the cores, can leave some of a defender's cores idle.
std::uint64_t busy_cores(const Record& defender);

}  // namespace gpubench
