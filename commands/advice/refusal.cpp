#include "commands/advice/refusal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/advice/queue.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::advice {
namespace {

// Two significant digits, rounded towards what fits.
double round_figure(double value, bool up) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return (up ? std::ceil(value / unit) : std::floor(value / unit)) * unit;
}

std::string size_flag(const char* flag, std::uint64_t bytes) {
  return bytes < MiB ? fmt::format("{} {}KiB", flag, divide_up(bytes, KiB))
                     : fmt::format("{} {}MiB", flag, divide_up(bytes, MiB));
}

// With a tenth to spare, since the next run will not be this one.
std::string latency_flag(double seconds) {
  return fmt::format("--latency {:g}ms", round_figure(1100 * seconds, true));
}

}  // namespace

Refusal refuse_load(const Server& server, const ParamsPtr& params, const Load& load) {
  const Budget& budget = server.budget();
  const double alone = percentile_of(load.hash_samples, budget.percentile);
  const std::uint64_t cores_each = server.cores_for(params->parallelism());
  const std::uint64_t slots = load.cores_needed / cores_each;
  const std::string less_memory = budget.least_memory_bytes != 0 ? ", or a lower --min-memory" : "";
  if (alone > server.latency_limit()) {
    return {params, "latency",
            fmt::format("a login takes {} at p{}, before any wait", format_seconds(alone),
                        budget.percentile),
            (load.overloaded ? fmt::format("{} with over {:.0f} cores", latency_flag(alone),
                                           std::ceil(load.busy_cores))
                             : latency_flag(load.latency_seconds)) +
                less_memory};
  }

  const bool lacks_memory = load.at_once < budget.cores / cores_each;
  Refusal refusal{params, lacks_memory ? "total-memory" : "cores", "", ""};
  refusal.reason =
      load.overloaded
          ? fmt::format("the logins would keep {} cores busy and hold {} on average",
                        format_number(load.busy_cores), format_size(load.mean_memory_bytes))
          : fmt::format("with its wait {} a login takes {} at p{}",
                        budget.logins_per_second > 0 ? "in the queue" : "for the quota",
                        format_seconds(load.latency_seconds), budget.percentile);
  // Real load can miss where the simulation did not.
  const auto with_room =
      static_cast<std::uint64_t>(std::ceil(load.busy_cores / real(cores_each) / busiest_plan));
  const std::uint64_t wanted =
      std::max({slots, load.at_once + (budget.core_quota > 0 && !lacks_memory ? 0 : 1), with_room});
  std::vector<std::string> more;
  if (real(wanted * cores_each) > budget.core_share())
    more.push_back(fmt::format("--cores {}", wanted * cores_each));
  const std::uint64_t bytes = saturating_product(wanted, params->memory_bytes());
  if (budget.total_memory_bytes != 0 && bytes > budget.total_memory_bytes) {
    more.push_back(size_flag("--total-memory", bytes));
  }
  std::vector<std::string> remedies;
  if (slots != 0) remedies.push_back(join(more, " "));
  if (const double rate = server.rate_within(load.hash_samples, load.at_once); rate > 0) {
    const double lower = round_figure(0.95 * rate, false);
    remedies.push_back(
        fmt::format("--rate {:.{}f}/s", lower,
                    lower >= 10 ? 0 : 1 - static_cast<int>(std::floor(std::log10(lower)))));
  }
  if (!load.overloaded) remedies.push_back(latency_flag(load.latency_seconds));
  refusal.remedy = (remedies.empty() ? "a lower --rate" : join(remedies, ", or ")) + less_memory;
  return refusal;
}

Refusal refuse_slow(const Candidate& lightest) {
  return {lightest.params, "latency",
          fmt::format("a login would take about {}, by estimate, and none over {} is tried",
                      format_seconds(lightest.seconds), format_seconds(longest_login_seconds)),
          "lower pinned costs, more --memory or a higher --attacker-below"};
}

Refusal refuse_sizes(const std::vector<Family>& families, const Server& server,
                     const HostLimits& host, const Floor& floor, const std::string& host_limit,
                     Attacker& attacker) {
  const Budget& budget = server.budget();
  const Family& family = families.front();
  const auto holds = [&](const Size& size) {
    return floor.holds(*family.at(size, family.most_t()), budget, attacker);
  };
  const std::vector<Size> sizes = family.sizes(budget.least_memory_bytes, 1024 * GiB);
  if (sizes.back().bytes < budget.least_memory_bytes) {
    return {family.at(sizes.back(), family.least_t()), "min-memory",
            "a login holds only " + format_size(sizes.back().bytes),
            "no --min-memory, or other parameters"};
  }
  const auto size = std::ranges::find_if(sizes, holds);
  if (size == sizes.end()) {
    const ParamsPtr params = family.at(sizes.back(), family.most_t());
    if (!floor.holds(*params, {}, attacker)) {
      const std::string flaw = Policy::flaw_of(*params);
      return {params, "policy",
              flaw.empty() ? "a guess costs less than the minimum of " + floor.policy.name
                           : "no cost makes up for " + flaw,
              "stronger parameters, which `check` can name"};
    }
    const double rate = attacker.ceiling(*params).hashes_per_second;
    return {params, "attacker-below", fmt::format("the ceiling is {}/s", format_number(rate)),
            fmt::format("--attacker-below {:.{}f}/s", round_figure(1.001 * rate, true),
                        rate < 10 ? 5 : 0)};
  }

  const ParamsPtr params =
      family.at(*size, first_where(family.least_t(), family.most_t(), [&](std::uint64_t t) {
        return floor.holds(*family.at(*size, t), budget, attacker);
      }));
  const std::string reason = "one login needs at least " + format_size(size->bytes);
  const auto lacks = [&](std::uint64_t limit) { return limit != 0 && limit < size->bytes; };
  std::vector<std::string> flags;
  if (lacks(budget.memory_bytes)) flags.push_back(size_flag("--memory", size->bytes));
  if (lacks(budget.total_memory_bytes)) flags.push_back(size_flag("--total-memory", size->bytes));
  if (!flags.empty())
    return {params, lacks(budget.memory_bytes) ? "memory" : "total-memory", reason,
            join(flags, " ")};
  return {params, "host",
          fmt::format("{}, and {} leaves {} for all that run at once", reason, host_limit,
                      format_size(host.memory_bytes)),
          "fewer --cores, or a machine with more memory"};
}

}  // namespace gpubench::advice
