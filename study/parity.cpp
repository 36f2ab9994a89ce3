#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/units.hpp"
#include "report/join.hpp"
#include "study/crossing.hpp"
#include "study/study.hpp"

namespace gpubench::study {
namespace {

using eval::Record;

constexpr std::array compared{"lyra2", "argon2id", "scrypt", "tigerphs"};
constexpr std::uint64_t beyond_any_card = 256 * GiB;

std::vector<ParamsPtr> sizes(std::uint64_t first, std::uint64_t last, std::uint64_t factor) {
  std::vector<ParamsPtr> points;
  for (std::uint64_t bytes = first; bytes <= last; bytes *= factor) {
    for (const char* scheme : compared) points.push_back(point(scheme, {{"memory", bytes}}));
  }
  return points;
}

// A large login needs time for a warm-up, or it pays for pages that a virtual machine's host has
// yet to hand over, and reads several times too slow.
double login_allowance(const Cast& cast, std::uint64_t bytes) {
  return cast.quick ? 0.6 : std::max(4.0, real(bytes) / (16 * MiB));
}

std::vector<Stage> stages(const Cast& cast) {
  const auto measured = cast.quick ? sizes(MiB / 4, 64 * MiB, 4) : sizes(MiB / 4, GiB, 2);
  std::vector<Stage> all;
  for (const ParamsPtr& params : measured) {
    const double seconds = login_allowance(cast, std::bit_ceil(params->memory_bytes()));
    all.push_back({"cpu", {params}, {"cpu"}, {}, {.max_seconds = seconds}});
  }
  all.push_back({"gpu", measured, {}, cast.attackers, {.max_seconds = cast.quick ? 0.8 : 10}});
  all.push_back({"models", sizes(MiB / 4, beyond_any_card, 2), {}, cast.models, {}});
  return all;
}

// Past the largest measured size, the CPU's rate is taken to fall in proportion to the memory.
std::string beyond(const Race& race) {
  if (race.parity || race.is_never_faster() || !race.is_ceiling) return "-";
  const double last = race.advantage.back().x;
  std::vector<report::Point> advantage{race.advantage.back()};
  for (const Record* attack : race.attacks) {
    const double bytes = real(attack->params->memory_bytes());
    if (bytes <= last) continue;
    advantage.push_back(
        {bytes, rate(*attack).value / (rate(*race.last_login).value * last / bytes)});
  }
  const auto size = [](double bytes) { return format_size(static_cast<std::uint64_t>(bytes)); };
  if (const auto parity = report::parity_memory(advantage))
    return fmt::format("at {} or less", size(*parity));
  return "none up to " + size(advantage.back().x);
}

Claim judge_race(const std::string& scheme, const Race& race) {
  const Claim claim{
      fmt::format("For {}, enough memory makes {} no faster than this CPU", scheme, race.card),
      scheme == "scrypt" ? "near 4 MiB, in 2014" : "not measured"};
  const bool falls = race.parity || race.is_never_faster();
  // A slowed CPU can hide parity, and a slowed card can feign it.
  if (race.was_busy && !race.is_ceiling) return claim.untested(busy_host, race.outcome());
  if (!race.is_ceiling) {
    return claim.decided(
        falls, race.outcome(),
        falls ? "measured; a faster kernel would move it up" : "measured, over the sizes tried");
  }
  if (falls) return claim.decided(true, race.outcome(), "modelled; no code can pass the ceiling");
  return claim.untested(
      "the modelled ceiling stays above the CPU, and only a real card can show where its rate lies",
      race.outcome());
}

Findings judge(const Evidence& evidence) {
  Findings findings;
  report::Figure figure{
      .name = "parity",
      .title = "The GPU's rate over the CPU's",
      .caption = fmt::format("Against {} cores of {}. A modelled line is an upper bound, and a "
                             "measured one a lower bound.",
                             evidence.host().cores, evidence.host().cpu),
      .x = {.label = "memory for one hash", .unit = report::Unit::bytes, .log = true},
      .y = {.label = "advantage", .unit = report::Unit::ratio, .log = true},
      .markers = {{.label = "parity", .y = 1}}};
  report::Table table{.header = {"scheme", "card", "source", "parity", "cores that match it there",
                                 "parity beyond, extrapolated"},
                      .alignment = "lwlwrw"};
  for (const std::string scheme : compared) {
    const std::vector<Race> all = races(evidence, scheme);
    if (all.empty()) {
      findings.claims.push_back(Claim{
          fmt::format("For {}, enough memory makes a GPU no faster than this CPU", scheme), "-"}
                                    .untested(evidence.lack_of("cpu")));
    }
    for (const Race& race : all) {
      findings.claims.push_back(judge_race(scheme, race));
      figure.series.push_back(
          {.label = fmt::format("{}, {}", scheme, race.card),
           .origin = race.is_ceiling ? report::Origin::modelled : report::Origin::measured,
           .points = race.advantage});
      const double cores = race.advantage.back().y * real(race.last_login->cores);
      const bool falls = race.parity || race.is_never_faster();
      table.rows.push_back(
          {scheme, race.card, race.is_ceiling ? "modelled" : "measured", race.outcome(),
           falls ? "-" : (race.is_ceiling ? "≤ " : "≥ ") + format_number(cores), beyond(race)});
    }
  }
  findings.exhibits = {figure, table};
  return findings;
}

}  // namespace

Study parity() {
  return {
      .name = "parity",
      .title = "The memory at which a GPU is no faster than the CPU",
      .source =
          "The question that B. Cox's TigerPHS paper (2014) answers for scrypt and leaves open for "
          "TigerPHS",
      .method = {"Each scheme at its default passes and one lane, from 256 KiB to 1 GiB (64 MiB "
                 "in the quick form). The CPU hashes on all its cores, with allocation. Parity "
                 "is where the GPU's rate falls to the CPU's for good, interpolated between "
                 "sizes.",
                 "The answer depends on how many cores the CPU has, so where there is no "
                 "parity the table gives the cores that would match the card at the largest "
                 "size. Past that size, the CPU's rate is extrapolated in proportion to the "
                 "memory, and set against the ceiling for as long as the card can hold a hash."},
      .takes_gpus = true,
      .stages = stages,
      .judge = judge};
}

}  // namespace gpubench::study
