#include "measure/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/duration_guard.hpp"
#include "measure/explanation.hpp"
#include "measure/sampler.hpp"
#include "measure/tuner.hpp"
#include "measure/warnings.hpp"

namespace gpubench {
namespace {

// Shares of --max-time. What lies past the deadline is for freeing memory and for a slow last
// batch.
constexpr double checking_share = 0.05;
constexpr double tuning_share = 0.5;
constexpr double deadline_share = 0.92;

// The making of one record.
class Measurement {
 public:
  Measurement(Device& device, Record blank, Checker& checker, const Environment& environment)
      : device_(&device),
        checker_(&checker),
        environment_(&environment),
        start_(environment.clock()),
        record_(std::move(blank)),
        hashed_(record_.params),
        conditions_{.host_cores = environment.host_cores} {
    record_.checked_against = checker.id();
    if (const auto shortcut = hashed_->shortcut(); shortcut && record_.role == Role::attacker) {
      hashed_ = shortcut->params;
      note(shortcut->explanation);
    }
  }

  // Whatever goes wrong in `work` ends this record only.
  Record make(const std::function<Figures()>& work) {
    try {
      refuse_endless_hashes();
      record_.figures = work();
    } catch (const UsageError&) {
      throw;
    } catch (const Infeasible& error) {
      record_.refuse(error);
    } catch (const Mismatch& error) {
      record_.fail(Status::mismatch, explain(error));
    } catch (const DeviceError& error) {
      record_.fail(Status::error, explain(error));
    } catch (const std::bad_alloc&) {
      record_.fail(Status::error, "the host ran out of memory");
    } catch (const std::exception& error) {
      record_.fail(Status::error, error.what());
    }
    record_.times.total = now() - start_;
    record_.warnings = warnings_for(record_, conditions_);
    record_.provenance = here_and_now();
    return record_;
  }

  Figures defend() {
    const std::uint64_t at_once =
        std::max<std::uint64_t>(record_.cores / record_.params->parallelism(), 1);
    const bool has_warm = !is_foreign(record_.device);
    make_answers(std::clamp<std::uint64_t>(at_once, 2, 3));
    // With one login at a time, the rate is the latency over again.
    int series_left =
        (has_warm ? 2 : 1) * (at_once > 1 ? 2 : 1) + (record_.device.api == "cmd" ? 1 : 0);
    const auto measure = [&](Workload workload, Quantity quantity, const std::string& label) {
      const auto hasher = prepare({.tuning = {.batch = quantity == Quantity::latency ? 1U : 0U},
                                   .workload = workload,
                                   .cores = record_.options.cores,
                                   .patience_seconds = record_.options.patience_seconds});
      const double until = now() + (deadline() - now()) / series_left--;
      return take_samples(*hasher, {.quantity = quantity, .label = label, .deadline = until},
                          workload == Workload::cold_login);
    };
    const auto rate_of = [](const Samples& latency) {
      std::vector<double> rates = latency.samples;
      for (double& rate : rates) rate = 1 / rate;
      return summarise(rates, latency.stopped);
    };

    const Samples latency = measure(Workload::cold_login, Quantity::latency, "latency");
    figures_.latency = latency;
    figures_.rate =
        at_once > 1 ? measure(Workload::cold_login, Quantity::rate, "rate") : rate_of(latency);
    if (record_.device.api == "cmd") time_startup(latency.median);
    if (has_warm) {
      const Samples warm = measure(Workload::warm_login, Quantity::latency, "warm latency");
      figures_.warm_latency = warm;
      figures_.warm_rate =
          at_once > 1 ? measure(Workload::warm_login, Quantity::rate, "warm rate") : rate_of(warm);
    }
    if (figures_.tuning.batch < at_once) {
      note(fmt::format("{} logins ran at once, where the cores could take {}",
                       figures_.tuning.batch, at_once));
    }
    return figures_;
  }

  Figures attack(std::map<std::string, std::optional<Probes>>& probes, PowerMeter* meter) {
    const Options& options = record_.options;
    const Tuned tuned = tune_device();
    if (!probes.contains(record_.device.id)) probes[record_.device.id] = probe();
    figures_.probes = probes[record_.device.id];

    // A CPU's batch may leave the checker no memory, so the answers come first.
    make_answers(3);
    const Tuning tuning = choose_in_time(tuned);
    const Request request = attack_request(tuning, options);
    const auto hasher = prepare(request);
    cover_boundaries(hasher->setup());
    // If tuning has used up the time, a little more still buys a warm-up for a quick batch.
    const double until =
        std::max(deadline(), now() + (1 - deadline_share) * options.max_seconds / 2);
    const auto power =
        meter != nullptr ? std::make_unique<PowerLog>(*meter, environment_->clock) : nullptr;
    figures_.rate =
        take_samples(*hasher, {.label = "rate", .deadline = until, .power = power.get()}, true);
    if (power) figures_.power = power->summary();

    const std::uint64_t batch = figures_.tuning.batch;
    figures_.curve = curve_of(tuned, tuning);
    std::erase_if(figures_.curve, [&](const CurvePoint& point) { return point.batch == batch; });
    figures_.curve.push_back({.batch = batch,
                              .memory_bytes = figures_.device_memory_bytes,
                              .hashes_per_second = figures_.rate.median,
                              .estimated = false});
    std::ranges::sort(figures_.curve, {}, &CurvePoint::batch);
    figures_.ceiling = ceiling_of(record_.device, environment_->catalogue, *record_.params,
                                  figures_.probes, options.memory_cap);
    figures_.explanation = explanation_of(record_, figures_, request, hasher->setup());
    return figures_;
  }

 private:
  [[nodiscard]] double now() const { return environment_->clock(); }
  [[nodiscard]] double deadline() const {
    const Times& times = record_.times;
    return start_ + times.compile + times.probe + deadline_share * record_.options.max_seconds;
  }

  void note(const std::string& text) {
    if (std::ranges::find(record_.notes, text) == record_.notes.end())
      record_.notes.push_back(text);
  }

  [[nodiscard]] std::string explain(const Mismatch& error) const {
    std::string reason = fmt::format("{}, checked against {}", error.what(), checker_->id());
    if (is_told_in_part(record_.device)) {
      reason += fmt::format("; {}", foreign_mismatch_hint);
    } else if (!is_foreign(record_.device) && !prepared_.kernel.empty()) {
      reason += ", with kernel " + prepared_.kernel;
    }
    return reason;
  }

  // On CUDA one fault fails every later call, so the error in hand may be only its echo.
  [[nodiscard]] std::string explain(const DeviceError& error) const {
    std::vector<std::string> faults = faults_;
    if (faults.empty() || !faults.back().ends_with(error.what())) {
      faults.push_back(blame(record_.device, prepared_, error.what()));
    }
    return join(faults, "; then ");
  }

  // Even a GPU's record needs a few hashes in a row from the CPU, to check it.
  void refuse_endless_hashes() {
    const double expected = 6 * rough_cpu_seconds(*hashed_);
    if (!is_too_long(expected, record_.options)) return;
    // More time is no remedy for too little memory, so let the device say that first.
    const Workload workload =
        record_.role == Role::defender ? Workload::cold_login : Workload::attack;
    prepare({.tuning = {.batch = 1},
             .workload = workload,
             .patience_seconds = record_.options.patience_seconds});
    refuse_if_too_long("hashing and checking this point", expected, record_.options);
  }

  // A program's time at the scheme's least costs, where hashing is next to none of it.
  void time_startup(double latency) try {
    const ParamsPtr least = hashed_->at_costs(hashed_->scheme().time.least, 0);
    const auto hasher = device_->prepare(
        least, {.tuning = {.batch = 1}, .patience_seconds = record_.options.patience_seconds});
    const std::uint64_t seed = record_.options.seed;
    const SamplingPlan plan{
        .quantity = Quantity::latency, .label = "start-up", .deadline = deadline(), .seed = seed};
    const Sampled sampled = sample(*hasher, checker_->answers(least, seed, 0), plan, *environment_);
    figures_.startup_seconds = std::min(sampled.series.median, latency);
  } catch (const std::runtime_error& error) {
    note(fmt::format("the start-up is not known, since at the least costs {}", error.what()));
  }

  Tuned tune_device() {
    const double before = now();
    Tuned tuned = tune(*device_, hashed_, record_.options, *environment_,
                       tuning_share * record_.options.max_seconds);
    record_.times.compile += tuned.compile_seconds;
    record_.times.tune = std::max(0.0, now() - before - tuned.compile_seconds);
    for (const std::string& text : tuned.notes) note(text);
    faults_ = tuned.faults;
    conditions_.untried = tuned.untried;
    figures_.tuning_source = tuned.source;
    return tuned;
  }

  Tuning choose_in_time(const Tuned& tuned) {
    // No rate is given up to save a second, or to make up for a slow search.
    const double seconds = std::max({deadline() - now(), record_.options.max_seconds / 3, 1.0});
    const Trial chosen = choose(tuned, seconds);
    refuse_if_too_long("one batch", chosen.seconds, record_.options);
    conditions_.chosen = chosen;
    conditions_.fastest = tuned.fastest;
    if (chosen.seconds > seconds) {
      note(fmt::format(
          "no tuning within {:.0f}% of the fastest has a batch that fits --max-time, so "
          "one of about {} was run",
          100 * most_rate_given_up, format_seconds(chosen.seconds)));
    }
    return chosen.tuning;
  }

  std::optional<Probes> probe() {
    environment_->progress("probing");
    const double before = now();
    std::optional<Probes> probes;
    try {
      probes = device_->probe();
    } catch (const DeviceError& error) {
      faults_.push_back(fmt::format("the probes failed: {}", error.what()));
      note(faults_.back());
    } catch (const Infeasible& error) {
      note(fmt::format("the probes did not fit: {}", error.what()));
    }
    record_.times.probe = now() - before;
    return probes;
  }

  void make_answers(std::uint64_t least) {
    environment_->progress("making trusted answers on " + checker_->id());
    const double before = now();
    answers_ = checker_->answers(hashed_, record_.options.seed,
                                 checking_share * record_.options.max_seconds, least);
    record_.times.check += now() - before;
  }

  void cover_boundaries(const Setup& setup) {
    try {
      make_answers(BatchTimer::answers_wanted(setup));
    } catch (const Infeasible&) {
      note("the host had no memory to check every buffer boundary in each batch");
    }
  }

  std::unique_ptr<Hasher> prepare(const Request& request) {
    auto hasher = device_->prepare(hashed_, request);
    record_.times.compile += hasher->setup().compile_seconds;
    prepared_ = hasher->setup().tuning;
    faults_.clear();  // the device has outlived them
    return hasher;
  }

  // The record's batch, memory and CPU time are those of its headline rate.
  Samples take_samples(Hasher& hasher, SamplingPlan plan, bool is_headline) {
    plan.seed = record_.options.seed;
    const double before = now();
    const double others_before = environment_->others_cpu() - foreign_cpu_seconds(hasher);
    const Sampled sampled = sample(hasher, answers_, plan, *environment_);
    conditions_.others_cpu_seconds +=
        environment_->others_cpu() - foreign_cpu_seconds(hasher) - others_before;
    conditions_.sampling_seconds += now() - before;
    conditions_.warmed_up = conditions_.warmed_up && sampled.warmed_up;
    record_.times.timed += sampled.sum.seconds;
    figures_.hashes_timed += sampled.sum.hashes;
    figures_.verified += sampled.sum.verified;
    figures_.peak_memory_bytes =
        std::max(figures_.peak_memory_bytes, sampled.sum.peak_memory_bytes);
    for (const std::string& text : hasher.setup().notes) note(text);
    if (is_headline) {
      figures_.tuning = hasher.setup().tuning;
      figures_.device_memory_bytes = hasher.setup().memory_bytes;
      figures_.cpu_seconds_per_hash = sampled.sum.cpu_seconds / real(sampled.sum.hashes);
    }
    return sampled.series;
  }

  Device* device_;
  Checker* checker_;
  const Environment* environment_;
  double start_;
  Record record_;
  ParamsPtr hashed_;  // the record's, or an attacker's shortcut
  Conditions conditions_;
  Figures figures_;
  std::vector<TrustedHash> answers_;
  Tuning prepared_;                  // the last one
  std::vector<std::string> faults_;  // since the device last worked
};

}  // namespace

Record Measurer::blank(const DeviceInfo& device, const ParamsPtr& params, Role role) const {
  Record record{.params = params, .device = device, .role = role, .options = options_};
  if (can_defend(device)) {
    record.cores = options_.cores != 0 ? options_.cores : environment_.host_cores;
  }
  if (is_foreign(device) && options_.patience_seconds == 0) {
    record.options.patience_seconds = default_patience(*params);
  }
  return record;
}

Record Measurer::defender(Device& device, const ParamsPtr& params, Checker& checker) {
  Measurement measurement(device, blank(device.info(), params, Role::defender), checker,
                          environment_);
  return measurement.make([&] { return measurement.defend(); });
}

Record Measurer::attacker(Device& device, const ParamsPtr& params, Checker& checker,
                          PowerMeter* meter) {
  Measurement measurement(device, blank(device.info(), params, Role::attacker), checker,
                          environment_);
  return measurement.make([&] { return measurement.attack(probes_, meter); });
}

}  // namespace gpubench
