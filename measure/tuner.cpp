#include "measure/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <set>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "measure/duration_guard.hpp"
#include "measure/sampler.hpp"

namespace gpubench {
namespace {

// The first candidate of each kernel, and those that come with a batch.
std::vector<Tuning> shapes_among(const std::vector<Tuning>& candidates) {
  std::vector<Tuning> shapes;
  for (const Tuning& candidate : candidates) {
    if (candidate.batch != 0 ||
        std::ranges::count(shapes, candidate.kernel, &Tuning::kernel) == 0) {
      shapes.push_back(candidate);
    }
  }
  return shapes;
}

// The most trials that can come before the batch is searched.
std::size_t trials_planned(const std::vector<Tuning>& candidates) {
  const std::vector<Tuning> shapes = shapes_among(candidates);
  std::ptrdiff_t variants = 0;
  for (const Tuning& shape : shapes) {
    variants =
        std::max(variants, std::ranges::count(candidates, shape.kernel, &Tuning::kernel) - 1);
  }
  return shapes.size() + static_cast<std::size_t>(variants);
}

class Tuner {
 public:
  Tuner(Device& device, ParamsPtr params, const Options& options, const Environment& environment,
        double budget)
      : device_(&device),
        params_(std::move(params)),
        options_(&options),
        environment_(&environment),
        start_(environment.clock()),
        budget_(budget) {}

  Tuned run(const std::vector<Tuning>& candidates) {
    // The other half is for allocating, and for the batch.
    trial_allowance_ =
        std::min({budget_ / 2 / real(trials_planned(candidates)), budget_ / 20, 0.25});
    for (const Tuning& shape : shapes_among(candidates)) {
      // Something must run, however late it is.
      if (best_.rate == 0 || has_time(1)) {
        consider(shape);
      } else if (shape.batch == 0) {
        tuned_.untried.push_back(shape.kernel);
      }
    }
    search_keeps(candidates);
    if (best_.rate == 0) {
      if (!tuned_.faults.empty()) throw DeviceError(join(tuned_.faults, "; then "));
      std::rethrow_exception(first_failure_);
    }
    search_variants(candidates);
    if (options_->batch == 0) search_batches();
    tuned_.fastest = best_;
    return tuned_;
  }

 private:
  // Trials are short and noisy, so a later one must win clearly to displace a likelier one. On a
  // CPU, a moment's other load can make idle cores look like a gain.
  [[nodiscard]] bool beats_best(const Trial& trial) const {
    const bool idles_cores = device_->info().kind == DeviceKind::cpu && trial.batch < best_.batch &&
                             trial.tuning.kernel == best_.tuning.kernel;
    return trial.rate > best_.rate * (idles_cores ? 1.15 : 1.02);
  }

  // The search's clock stands still while a kernel compiles.
  [[nodiscard]] double elapsed() const {
    return environment_->clock() - start_ - tuned_.compile_seconds;
  }

  // Whether a trial like the last would end within this share of the budget.
  bool has_time(double share) {
    const bool fits = elapsed() + last_trial_seconds_ <= share * budget_;
    if (!fits) tuned_.budget = budget_;
    return fits;
  }

  // The first candidate of each other keep. One may fit where no kernel's default did.
  void search_keeps(const std::vector<Tuning>& candidates) {
    std::set<std::pair<std::string, std::uint64_t>> seen;
    for (const Tuning& shape : shapes_among(candidates)) seen.emplace(shape.kernel, shape.keep);
    for (const Tuning& candidate : candidates) {
      if (best_.rate > 0 && candidate.kernel != best_.tuning.kernel) continue;
      if (!seen.emplace(candidate.kernel, candidate.keep).second) continue;
      if (best_.rate == 0 || has_time(1)) {
        consider(candidate);
      } else {
        tuned_.untried.push_back(fmt::format("{} with keep {}", candidate.kernel, candidate.keep));
      }
    }
  }

  // The best shape's other group sizes and depths.
  void search_variants(const std::vector<Tuning>& candidates) {
    const Tuning shape = best_.tuning;
    int left_out = 0;
    for (Tuning candidate : candidates) {
      candidate.keep = shape.keep;
      candidate.batch = shape.batch;
      if (candidate.kernel != shape.kernel || std::ranges::count(seen_, candidate) != 0) continue;
      if (has_time(0.9)) {
        consider(candidate);
      } else {
        seen_.push_back(candidate);
        ++left_out;
      }
    }
    if (left_out == 0) return;
    tuned_.untried.push_back(
        fmt::format("{} variant{} of {}", left_out, left_out == 1 ? "" : "s", shape.kernel));
  }

  void search_batches() {
    const Trial full = best_;
    const auto try_batch = [&](std::uint64_t batch) {
      Tuning tuning = full.tuning;
      tuning.batch = batch;
      consider(tuning);
    };
    // A GPU with memory to spare may want more than it guessed. A CPU's batch follows its cores.
    const DeviceInfo& info = device_->info();
    const std::uint64_t memory = std::min(info.memory_bytes, options_->memory_cap);
    const std::uint64_t most = info.kind == DeviceKind::gpu ? 16 * full.batch : 0;
    while (best_.batch < most && best_.memory_bytes < memory / 4 * 3 && has_time(1)) {
      const std::uint64_t before = best_.batch;
      try_batch(2 * before);
      if (best_.batch <= before) break;
    }
    for (const std::uint64_t batch : batches_near(full.batch)) {
      if (info.kind == DeviceKind::gpu && best_.batch <= full.batch && has_time(1))
        try_batch(batch);
    }
    // Small steps near the top, where the choice is made, and large ones below.
    for (std::uint64_t batch = full.batch; batch > 1 && has_time(1);) {
      batch = divide_up(batch, batch > full.batch / 6 ? 2 : 4);
      try_batch(batch);
    }
  }

  void consider(Tuning tuning) {
    seen_.push_back(tuning);
    if (options_->batch != 0) tuning.batch = options_->batch;
    environment_->progress("tuning " + describe(tuning));
    const double before = elapsed();
    const auto note = [&](const std::exception& error) {
      if (!first_failure_) first_failure_ = std::current_exception();
      tuned_.notes.push_back(fmt::format("{} did not run: {}", describe(tuning), error.what()));
    };
    try {
      const Trial trial = time_backing_off(tuning);
      tuned_.trials.push_back(trial);
      tuned_.faults.clear();
      if (beats_best(trial)) best_ = trial;
    } catch (const Infeasible& error) {
      note(error);
    } catch (const OutOfDeviceMemory& error) {
      note(error);
    } catch (const DeviceError& error) {
      note(error);
      // A lost device gives every later kernel the same error, which is no fault of theirs.
      if (tuned_.faults.empty() || !tuned_.faults.back().ends_with(error.what())) {
        tuned_.faults.push_back(blame(device_->info(), tuning, error.what()));
      }
    } catch (const Mismatch& error) {
      throw Mismatch(blame(device_->info(), tuning, error.what()));
    }
    last_trial_seconds_ = elapsed() - before;
  }

  std::unique_ptr<Hasher> prepare(const Tuning& tuning) {
    const double before = elapsed();
    try {
      auto hasher = device_->prepare(params_, attack_request(tuning, *options_));
      tuned_.compile_seconds += hasher->setup().compile_seconds;
      return hasher;
    } catch (const std::runtime_error&) {
      // No setup says how long it compiled, and little else in a refusal takes time.
      tuned_.compile_seconds += elapsed() - before;
      throw;
    }
  }

  // An allocation can succeed and the first launch fail. Only one hasher lives at a time.
  Trial time_backing_off(Tuning tuning) {
    while (true) {
      const auto hasher = prepare(tuning);
      try {
        return time(*hasher, tuning);
      } catch (const OutOfDeviceMemory& error) {
        tuning.batch = hasher->setup().tuning.batch;
        if (options_->batch != 0 || tuning.batch == 1) throw;
        tuned_.notes.push_back(
            fmt::format("backed off from {}: {}", describe(tuning), error.what()));
        tuning.batch -= divide_up(tuning.batch, 8);
      }
    }
  }

  // The best of a few estimates, where they are cheap: the first also warms the memory.
  Trial time(Hasher& hasher, const Tuning& tuning) {
    const double deadline = elapsed() + trial_allowance_;
    Trial trial{.tuning = tuning,
                .batch = hasher.setup().tuning.batch,
                .memory_bytes = hasher.setup().memory_bytes};
    std::uint64_t count = full_count(hasher.setup());
    std::vector<Input> inputs;
    for (int round = 0; round < 4; ++round) {
      const double before = elapsed();
      while (inputs.size() < count) inputs.push_back(make_input(options_->seed, inputs.size()));
      hasher.load(inputs);
      const double seconds = hasher.estimate(trial_allowance_);
      if (!(seconds > 0)) throw DeviceError(fmt::format("it timed a batch at {} seconds", seconds));
      const double rate = real(count * hasher.setup().hashes_per_input) / seconds;
      if (rate > trial.rate) {
        trial.rate = rate;
        trial.seconds = seconds;
      }
      if (elapsed() + (elapsed() - before) > deadline) break;
      count = longer_count(hasher.setup(), params_->output_bytes(), count, seconds);
    }
    return trial;
  }

  Device* device_;
  ParamsPtr params_;
  const Options* options_;
  const Environment* environment_;
  double start_;
  double budget_;
  double trial_allowance_ = 0;
  double last_trial_seconds_ = 0;
  std::vector<Tuning> seen_;  // tried, or left out for lack of time
  Trial best_;
  Tuned tuned_;
  std::exception_ptr first_failure_;
};

std::vector<Tuning> allowed_candidates(Device& device, const Params& params,
                                       const Options& options) {
  const std::string& kernel = options.kernel;
  std::vector<Tuning> candidates = device.candidates(params);
  if (!kernel.empty()) {
    const std::vector<std::string> names = device.kernel_names(params.scheme());
    if (std::ranges::find(names, kernel) == names.end()) {
      throw Infeasible(
          fmt::format("it has no kernel {}; its kernels are {}", printable(kernel), join(names)));
    }
    std::erase_if(candidates, [&](const Tuning& tuning) { return tuning.kernel != kernel; });
  }
  if (options.batch != 0) std::erase_if(candidates, [](const Tuning& x) { return x.batch != 0; });
  const auto skipped = std::erase_if(candidates, [&](const Tuning& tuning) {
    return std::ranges::count(options.skipped_kernels, tuning.kernel) != 0;
  });
  if (skipped != 0 && candidates.empty())
    throw Infeasible("--skip-kernel leaves no kernel that fits");
  // Asked to prepare what it did not offer, the device says why it cannot.
  if (candidates.empty()) candidates.push_back({.kernel = kernel});
  if (options.group == 0) return candidates;
  std::vector<Tuning> grouped;
  for (Tuning tuning : candidates) {
    tuning.group = options.group;
    if (std::ranges::find(grouped, tuning) == grouped.end()) grouped.push_back(tuning);
  }
  return grouped;
}

// Everything that could change the winner.
std::string cache_key(const DeviceInfo& device, const Params& params, const Options& options) {
  return fmt::format("{} {}|{}|{}|{}|{} {}|{}|{} {} {} {} {}|{}|{}", version(), commit(), device.id,
                     device.name, device.driver, device.memory_bytes, device.compute_units,
                     params.describe(), options.kernel, options.batch, options.group,
                     options.memory_cap, options.cores, join(options.skipped_kernels),
                     options.kernel_digest);
}

std::optional<Tuned> recall(const DiskCache& cache, const std::string& key,
                            const std::vector<Tuning>& candidates, double budget) {
  std::optional<Tuned> tuned = tuned_from_text(cache.get(key).value_or(""));
  // With much more time than cut the last search short, a new one may do better.
  if (!tuned || budget > 1.25 * tuned->budget) return {};
  Tuning open = tuned->fastest.tuning;
  open.batch = 0;
  // The search may join one candidate's keep to another's group and depth.
  const auto is_its_shape = [&](Tuning candidate) {
    candidate.keep = open.keep;
    return candidate == open;
  };
  if (std::ranges::none_of(candidates, is_its_shape) ||
      std::ranges::count(candidates, open.keep, &Tuning::keep) == 0) {
    return {};
  }
  tuned->source = "remembered";
  return tuned;
}

}  // namespace

std::string blame(const DeviceInfo& device, const Tuning& tuning, std::string_view what) {
  if (is_foreign(device) || tuning.kernel.empty()) return std::string(what);
  return fmt::format("kernel {}: {}", describe(tuning), what);
}

std::vector<std::uint64_t> batches_near(std::uint64_t full) {
  const std::uint64_t eighth = full / 8;
  if (eighth == 0) return {};
  return {full - eighth, full - 2 * eighth, full - 3 * eighth};
}

Request attack_request(const Tuning& tuning, const Options& options) {
  Request request{.tuning = tuning,
                  .exact_batch = options.batch != 0,
                  .memory_cap = options.memory_cap,
                  .cores = options.cores,
                  .patience_seconds = options.patience_seconds};
  if (request.exact_batch) request.tuning.batch = options.batch;
  return request;
}

Tuned tune(Device& device, const ParamsPtr& params, const Options& options,
           const Environment& environment, double budget) {
  // Asked for its kernels, a device may first start its compiler and try it out.
  const double start = environment.clock();
  const std::vector<Tuning> candidates = allowed_candidates(device, *params, options);
  const double starting_seconds = environment.clock() - start;

  const bool given = !options.kernel.empty() && options.batch != 0;
  const std::string key = cache_key(device.info(), *params, options);
  Tuned tuned;
  if (auto remembered = recall(environment.tunings, key, candidates, budget)) {
    tuned = *std::move(remembered);
  } else if (is_native(device.info()) && 4 * rough_cpu_seconds(*params) > budget) {
    // Native code cannot time part of a hash, and one trial is a few hashes on each core.
    tuned = {.fastest = {.tuning = candidates.front()}, .source = given ? "given" : "default"};
    for (const Tuning& shape : shapes_among(candidates)) {
      if (shape.kernel != candidates.front().kernel) tuned.untried.push_back(shape.kernel);
    }
  } else {
    tuned = Tuner(device, params, options, environment, budget).run(candidates);
    tuned.source = given ? "given" : "searched";
    // The next search may do better if a failure was a passing one.
    if (tuned.notes.empty()) environment.tunings.put(key, to_text(tuned));
  }
  if (!is_native(device.info())) tuned.compile_seconds += starting_seconds;
  return tuned;
}

}  // namespace gpubench
