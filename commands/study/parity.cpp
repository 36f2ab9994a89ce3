#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "commands/study/crossing.hpp"
#include "commands/study/study.hpp"
#include "core/coordinate.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"
#include "schemes/palette.hpp"

namespace gpubench::study::parity {
namespace {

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
double login_allowance(const Resources& resources, std::uint64_t bytes) {
  return resources.quick ? 0.6 : std::max(4.0, real(bytes) / (16 * MiB));
}

std::vector<Stage> stages(const Resources& resources) {
  const auto measured = resources.quick ? sizes(MiB / 4, 64 * MiB, 4) : sizes(MiB / 4, GiB, 2);
  std::vector<Stage> all;
  for (const ParamsPtr& params : measured) {
    const double seconds = login_allowance(resources, std::bit_ceil(params->memory_bytes()));
    all.push_back({"cpu", {params}, {"cpu"}, {}, {.max_seconds = seconds}});
  }
  all.push_back(
      {"gpu", measured, {}, resources.attackers, {.max_seconds = resources.quick ? 0.8 : 10}});
  all.push_back({"models", sizes(MiB / 4, beyond_any_card, 2), {}, resources.models, {}});
  return all;
}

// Past the largest measured size, the CPU's rate is taken to fall in proportion to the memory.
std::string beyond(const Crossing& crossing) {
  if (crossing.falls() || !crossing.is_ceiling) return "-";
  const double last = crossing.advantage.back().x;
  std::vector<Coordinate> advantage{crossing.advantage.back()};
  for (const Record* attack : crossing.attacks) {
    const double bytes = real(attack->params->memory_bytes());
    if (bytes <= last) continue;
    advantage.push_back(
        {bytes, rate(*attack).value / (rate(*crossing.last_login).value * last / bytes)});
  }
  const auto size = [](double bytes) { return format_size(static_cast<std::uint64_t>(bytes)); };
  if (const auto parity = parity_memory(advantage))
    return fmt::format("at {} or less", size(*parity));
  return "none up to " + size(advantage.back().x);
}

Claim judge_crossing(const std::string& scheme, const Crossing& crossing) {
  const Claim claim{
      fmt::format("For {}, enough memory makes {} no faster than this CPU", scheme, crossing.card),
      scheme == "scrypt" ? "near 4 MiB, in 2014" : "not measured"};
  const bool falls = crossing.falls();
  // A slowed CPU can hide parity, and a slowed card can feign it.
  if (crossing.was_busy && !crossing.is_ceiling)
    return claim.untested(busy_host, crossing.outcome());
  if (!crossing.is_ceiling) {
    return claim.decided(
        falls, crossing.outcome(),
        falls ? "measured; a faster kernel would move it up" : "measured, over the sizes tried");
  }
  if (falls)
    return claim.decided(true, crossing.outcome(), "modelled; no code can pass the ceiling");
  return claim.untested(
      "the modelled ceiling stays above the CPU, and only a real card can show where its rate lies",
      crossing.outcome());
}

Findings judge(const Evidence& evidence) {
  Findings findings;
  Figure figure{
      .name = "parity",
      .title = "The GPU's rate over the CPU's",
      .caption = fmt::format("Against {} cores of {}. A modelled line is an upper bound, and a "
                             "measured one a lower bound.",
                             evidence.host().cores, evidence.host().cpu),
      .x = {.label = "memory for one hash", .unit = Unit::bytes, .log = true},
      .y = {.label = "advantage", .unit = Unit::ratio, .log = true},
      .markers = {{.label = "parity", .y = 1}}};
  Table table{.header = {"scheme", "card", "source", "parity", "cores that match it there",
                         "parity beyond, extrapolated"},
              .alignment = "lwlwrw"};
  for (Palette palette; const std::string scheme : compared) {
    const std::vector<Crossing> all = crossings(evidence, scheme);
    if (all.empty()) {
      findings.claims.push_back(Claim{
          fmt::format("For {}, enough memory makes a GPU no faster than this CPU", scheme), "-"}
                                    .untested(evidence.lack_of("cpu")));
    }
    for (const Crossing& crossing : all) {
      findings.claims.push_back(judge_crossing(scheme, crossing));
      figure.series.push_back({.label = fmt::format("{}, {}", scheme, crossing.card),
                               .origin = crossing.origin(),
                               .points = crossing.advantage,
                               .colour = palette.next(find_scheme(scheme))});
      const double cores = crossing.advantage.back().y * real(crossing.last_login->cores);
      table.rows.push_back(
          {scheme, crossing.card, std::string(gpubench::name_of(crossing.origin())),
           crossing.outcome(),
           crossing.falls() ? "-" : bounded(crossing.origin(), format_number(cores)),
           beyond(crossing)});
    }
  }
  findings.exhibits = {figure, table};
  return findings;
}

}  // namespace

Study definition() {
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

}  // namespace gpubench::study::parity
