#include "measure/warnings.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/power_log.hpp"

namespace gpubench {
namespace {

using Warnings = std::vector<Warning>;

// The share by which the last third of the rates lies under the first third.
double slowdown(const std::vector<double>& rates) {
  const auto third = static_cast<std::ptrdiff_t>(rates.size() / 3);
  if (third < 3) return 0;
  const double early = summarise({rates.begin(), rates.begin() + third}, "").median;
  const double late = summarise({rates.end() - third, rates.end()}, "").median;
  return 1 - late / early;
}

void check_samples(const Figures& figures, Warnings& warnings) {
  std::uint64_t outliers = 0;
  std::size_t samples = 0;
  for (const std::optional<Samples>& series :
       {std::optional(figures.rate), figures.warm_rate, figures.latency, figures.warm_latency}) {
    if (!series) continue;
    outliers += series->outliers;
    samples += series->samples.size();
  }
  if (outliers != 0) {
    warnings.push_back(
        {"outliers", fmt::format("{} of {} samples lie far from the median; they are "
                                 "kept, and a quieter machine would give fewer",
                                 outliers, samples)});
  }
  if (figures.power && !figures.power->throttling.empty()) {
    warnings.push_back({"throttling", fmt::format("the clocks were held down ({}); more power or "
                                                  "cooling would raise the rate",
                                                  join(figures.power->throttling))});
  } else if (const double fall = slowdown(figures.rate.samples); fall > 0.1) {
    warnings.push_back({"throttling", fmt::format("the rate fell by {:.0f}% while it was sampled; "
                                                  "check for heat, power limits and other load",
                                                  100 * fall)});
  }
}

void check_power(const Figures& figures, Warnings& warnings) {
  if (!figures.power || figures.power->watts == 0) return;
  const double busy = figures.power->busy_seconds;
  const double idle = figures.power->idle_seconds;
  if (idle > busy / 9) {
    warnings.push_back(
        {"rough-power", fmt::format("the card was idle between batches for {:.0f}% of the time, so "
                                    "the watts may be too low; longer hashes leave less of a gap",
                                    100 * idle / (busy + idle))});
  } else if (busy < sensor_seconds) {
    warnings.push_back({"rough-power", fmt::format("the watts rest on {} of work, which a card's "
                                                   "sensor may miss; raise --max-time",
                                                   format_seconds(busy))});
  }
}

void check_ceiling(const Figures& figures, Warnings& warnings) {
  if (!figures.ceiling) return;
  const double share = figures.rate.median / figures.ceiling->hashes_per_second;
  if (share < 0.2) {
    warnings.push_back(
        {"far-below-ceiling",
         fmt::format("the rate is {}% of this card's ceiling, so a real attacker may "
                     "be much faster; plan for the ceiling",
                     format_number(100 * share))});
  } else if (share > 1) {
    warnings.push_back({"above-ceiling",
                        fmt::format("the rate is {}% of this card's ceiling, so the model is wrong "
                                    "here and its ceiling is no bound; check the card's figures",
                                    format_number(100 * share))});
  }
}

void check_conditions(const Conditions& conditions, Warnings& warnings) {
  if (!conditions.warmed_up) {
    warnings.push_back(
        {"no-warm-up", "a figure rests on one batch with no warm-up; raise --max-time for more"});
  }
  if (!conditions.untried.empty()) {
    warnings.push_back(
        {"tuning-cut-short", fmt::format("there was no time to try {}; raise --max-time to do so",
                                         join(conditions.untried))});
  }
  if (const Trial& fastest = conditions.fastest; conditions.chosen.rate < fastest.rate) {
    // Tuning may take half of the time, and checking some more.
    const double enough = std::ceil(3 * fastest.seconds);
    warnings.push_back(
        {"faster-passed-over",
         fmt::format(
             "the tuner put {} at {}% above this tuning, but its batch takes about {}; a real "
             "attacker would use it, and so does --max-time {:.0f}s",
             describe(fastest.tuning),
             format_number(100 * (fastest.rate / conditions.chosen.rate - 1)),
             format_seconds(fastest.seconds), enough)});
  }
  if (const auto busy = busy_host_warning(conditions)) warnings.push_back(*busy);
}

}  // namespace

std::optional<Warning> busy_host_warning(const Conditions& conditions) {
  // The system counts CPU time in ticks, so a little of it shows nothing.
  const double allowed = 0.05 + 0.1 * conditions.sampling_seconds * real(conditions.host_cores);
  if (conditions.others_cpu_seconds <= allowed) return {};
  return Warning{
      "busy-host",
      fmt::format("other processes kept {:.1f} of {} cores busy; repeat this on a quiet machine",
                  conditions.others_cpu_seconds / conditions.sampling_seconds,
                  conditions.host_cores)};
}

std::vector<Warning> warnings_for(const Record& record, const Conditions& conditions) {
  Warnings warnings;
  if (record.times.counted() > record.options.max_seconds) {
    warnings.push_back(
        {"overrun", fmt::format("this record took {}{}, past the --max-time of {}",
                                format_seconds(record.times.counted()),
                                record.times.compile >= 0.01 ? " besides compiling" : "",
                                format_seconds(record.options.max_seconds))});
  }
  if (!record.figures) return warnings;
  check_conditions(conditions, warnings);
  check_samples(*record.figures, warnings);
  check_power(*record.figures, warnings);
  check_ceiling(*record.figures, warnings);
  return warnings;
}

}  // namespace gpubench
