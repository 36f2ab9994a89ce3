#include "commands/advice/server.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "commands/advice/queue.hpp"
#include "core/arithmetic.hpp"
#include "measure/records/samples.hpp"

namespace gpubench::advice {
namespace {

// Simulated logins, for a guide to the search and for a figure that is printed.
constexpr std::uint64_t rough_logins = 20'000;
constexpr std::uint64_t exact_logins = 200'000;

// Of the time that hashes which never varied could take. Real ones vary, and a machine's speed
// drifts.
constexpr double aim = 0.85;

// The greatest value up to `most` that fits, given that smaller ones do.
double greatest_fitting(double most, const auto& fits) {
  if (fits(most)) return most;
  double least = 0;
  for (int halving = 0; halving < 10; ++halving) {
    const double middle = (least + most) / 2;
    (fits(middle) ? least : most) = middle;
  }
  return least;
}

}  // namespace

double Server::latency_limit() const {
  return budget_.latency_seconds > 0 ? budget_.latency_seconds : longest_login_seconds;
}

std::uint64_t Server::cores_for(std::uint64_t lanes) const {
  return std::min(lanes, budget_.cores);
}

std::uint64_t Server::slots(std::uint64_t lanes, std::uint64_t bytes) const {
  const std::uint64_t total = budget_.total_memory_bytes;
  return std::min(budget_.cores / cores_for(lanes), total != 0 ? total / bytes : unlimited);
}

double Server::latency(const std::vector<double>& hash_seconds, double per_second,
                       std::uint64_t slots, std::uint64_t logins) const {
  if (per_second * mean_of(hash_seconds) >= real(slots)) {
    return std::numeric_limits<double>::infinity();
  }
  const Queue queue{.per_second = per_second, .slots = slots, .logins = logins, .seed = seed_};
  return percentile_of(simulate(queue, hash_seconds).latencies, budget_.percentile);
}

std::vector<double> Server::throttled(std::vector<double> hash_seconds) const {
  for (double& seconds : hash_seconds) seconds *= real(budget_.cores) / budget_.core_share();
  return hash_seconds;
}

double Server::allowance(std::uint64_t slots) const {
  // Each count costs a simulation, so large ones are rounded down, by 3% at most.
  slots -= slots % std::max<std::uint64_t>(std::bit_floor(slots) / 32, 1);
  const auto [allowance, is_new] = allowances_.try_emplace(slots);
  if (is_new) allowance->second = aim * headroom({1.0}, slots);
  return allowance->second;
}

double Server::headroom(const std::vector<double>& hash_seconds, std::uint64_t slots) const {
  const std::vector<double> served = throttled(hash_seconds);
  const double alone = latency_limit() / percentile_of(served, budget_.percentile);
  const double rate = budget_.logins_per_second;
  if (rate == 0) return alone;
  const double saturating = real(slots) / (rate * mean_of(served));
  // Slower hashes are the same queue as faster arrivals, on another scale of time.
  return greatest_fitting(std::min(alone, busiest_plan * saturating), [&](double factor) {
    return factor * latency(served, factor * rate, slots, rough_logins) <= latency_limit();
  });
}

std::uint64_t Server::slots_needed(const std::vector<double>& hash_seconds) const {
  const double rate = budget_.logins_per_second;
  if (rate == 0) return percentile_of(hash_seconds, budget_.percentile) <= latency_limit() ? 1 : 0;
  const double busy = rate * mean_of(hash_seconds);
  if (busy > real(most_cores)) return 0;
  const auto fits = [&](std::uint64_t slots) {
    return latency(hash_seconds, rate, slots, exact_logins) <= latency_limit();
  };
  auto too_few = static_cast<std::uint64_t>(busy);
  // With this many, no login waits.
  auto enough = static_cast<std::uint64_t>(busy + 8 * std::sqrt(busy) + 8);
  if (!fits(enough)) return 0;
  while (enough - too_few > 1) {
    const std::uint64_t middle = (too_few + enough) / 2;
    (fits(middle) ? enough : too_few) = middle;
  }
  return enough;
}

double Server::rate_within(const std::vector<double>& hash_seconds, std::uint64_t slots) const {
  if (budget_.logins_per_second == 0) return 0;
  const std::vector<double> served = throttled(hash_seconds);
  const double most = busiest_plan * real(slots) / mean_of(served);
  return greatest_fitting(std::min(most, budget_.logins_per_second), [&](double rate) {
    return latency(served, rate, slots, exact_logins) <= latency_limit();
  });
}

Load Server::load(const Params& params, std::vector<double> hash_seconds) const {
  const double rate = budget_.logins_per_second;
  const std::uint64_t cores = cores_for(params.parallelism());
  const std::vector<double> served = throttled(hash_seconds);
  Load load{.simulated = rate > 0 || budget_.core_quota > 0,
            .samples = hash_seconds.size(),
            .hash_seconds = percentile_of(hash_seconds, 50),
            .at_once = slots(params.parallelism(), params.memory_bytes()),
            .cores_needed = slots_needed(hash_seconds) * cores};
  // Little's law. With no rate, the server is taken to be full.
  const double hashing = rate > 0 ? rate * mean_of(served) : real(load.at_once);
  load.overloaded = rate > 0 && hashing >= real(load.at_once);
  load.busy_cores = hashing * real(cores) * budget_.core_share() / real(budget_.cores);
  load.mean_memory_bytes = static_cast<std::uint64_t>(
      std::min(std::round(hashing * real(params.memory_bytes())), 0x1p63));

  Queueing queueing{.latencies = served, .most_at_once = load.at_once};
  if (rate > 0 && !load.overloaded) {
    queueing = simulate(
        {.per_second = rate, .slots = load.at_once, .logins = exact_logins, .seed = seed_}, served);
  }
  if (!load.overloaded) {
    load.latency_seconds = percentile_of(queueing.latencies, budget_.percentile);
    load.median_seconds = percentile_of(queueing.latencies, 50);
  }
  load.peak_memory_bytes = queueing.most_at_once * params.memory_bytes();
  load.hash_samples = std::move(hash_seconds);
  return load;
}

bool Server::meets(const Load& load) const {
  return !load.overloaded && load.latency_seconds <= latency_limit();
}

}  // namespace gpubench::advice
