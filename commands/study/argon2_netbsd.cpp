#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "commands/study/study.hpp"
#include "core/units.hpp"

namespace gpubench::study::argon2_netbsd {

Study definition();

namespace {

constexpr Band aim{0.5, 1};  // seconds
constexpr std::array variants{"argon2id", "argon2d", "argon2i"};
constexpr std::array<std::uint64_t, 5> lane_counts{1, 2, 4, 8, 16};
constexpr std::uint64_t their_cores = 4;
constexpr std::uint64_t fresh_seed = 2;
// The report's findings, as powers of two of KiB.
constexpr unsigned fits_one_lane = 19;
constexpr unsigned chosen = 20;
constexpr unsigned quick_lanes_size = 16;
constexpr unsigned greatest = 23;

ParamsPtr argon2(const std::string& variant, unsigned log_memory, std::uint64_t lanes) {
  return point(variant, {{"mcost", std::uint64_t{1} << log_memory},
                         {"tcost", variant == "argon2i" ? 3 : 1},
                         {"threads", lanes}});
}

// One login at a time, on as many cores as it has lanes.
Stage timed(const Resources& resources, const std::string& part, const ParamsPtr& params,
            std::uint64_t seed = 1) {
  return {part,
          {params},
          {"cpu"},
          {},
          {.max_seconds = resources.quick ? 1.0 : 10.0,
           .cores = std::min(resources.cores, params->parallelism()),
           .seed = seed}};
}

std::vector<Stage> stages(const Resources& resources) {
  std::vector<Stage> all;
  for (const char* variant : variants) {
    for (unsigned size = 16; size <= (resources.quick ? 16 : fits_one_lane); ++size) {
      all.push_back(timed(resources, "memory", argon2(variant, size, 1)));
    }
  }
  all.push_back(timed(resources, "memory", argon2("argon2id", fits_one_lane, 1)));
  for (const std::uint64_t lanes : lane_counts) {
    all.push_back(
        timed(resources, "lanes",
              argon2("argon2id", resources.quick ? quick_lanes_size : fits_one_lane, lanes)));
  }
  all.push_back(timed(resources, "choice", argon2("argon2id", chosen, 8)));
  return all;
}

// The logins at each number of lanes, for the largest memory that has them all.
Records lane_series(const Evidence& evidence) {
  for (const unsigned size : {fits_one_lane, quick_lanes_size}) {
    Records series;
    for (const std::uint64_t lanes : lane_counts) {
      series.push_back(evidence.login("cpu", argon2("argon2id", size, lanes)));
    }
    if (std::ranges::count(series, nullptr) == 0) return series;
  }
  return {};
}

// The fewest lanes that come within 10% of the best time; 0 if that is not yet known.
std::uint64_t levelling_lanes(const Evidence& evidence) {
  const Records series = lane_series(evidence);
  const auto seconds = [](const Record* login) { return latency(*login).value; };
  for (const Record* login : series) {
    if (seconds(login) <= 1.1 * seconds(std::ranges::min(series, {}, seconds))) {
      return login->params->parallelism();
    }
  }
  return 0;
}

// Doubling or halving from 2^19 KiB, to the most that takes no longer than the aim.
struct Doubling {
  const Record* best = nullptr;
  ParamsPtr next{};  // to be measured before the best is known
};

Doubling double_memory(const Evidence& evidence, const std::string& variant, std::uint64_t lanes) {
  Doubling found;
  bool is_falling = false;
  for (unsigned size = fits_one_lane; size >= 10 && size <= greatest;) {
    const ParamsPtr params = argon2(variant, size, lanes);
    if (!evidence.was_tried("cpu", params)) return {.next = params};
    const Record* login = evidence.login("cpu", params);
    if (login != nullptr && latency(*login).value <= aim.most) {
      found.best = login;
      if (is_falling) break;
      ++size;
    } else {
      if (found.best != nullptr) break;
      is_falling = true;
      --size;
    }
  }
  return found;
}

std::vector<Stage> next_stages(const Resources& resources, const Evidence& evidence) {
  std::vector<Stage> next;
  const std::uint64_t lanes = levelling_lanes(evidence);
  if (resources.quick || lanes == 0) return next;
  for (const char* variant : variants) {
    if (const ParamsPtr params = double_memory(evidence, variant, 1).next) {
      next.push_back(timed(resources, "memory", params));
    }
  }
  const Doubling choice = double_memory(evidence, "argon2id", lanes);
  if (choice.next) next.push_back(timed(resources, "choice", choice.next));
  if (choice.best != nullptr)
    next.push_back(timed(resources, "choice", choice.best->params, fresh_seed));
  return next;
}

std::string power_of(const Record& login) {
  return fmt::format("2^{}", std::countr_zero(number(login, "mcost")));
}

Claim judge_time(const Claim& claim, const Evidence& evidence, const ParamsPtr& params, Band band,
                 const std::string& test) {
  const Record* login = evidence.login("cpu", params);
  if (login == nullptr) return claim.untested(evidence.lack_of("cpu"));
  return decide(claim, latency(*login), band, format_seconds(latency(*login).value), test);
}

Claim judge_lanes(const Evidence& evidence) {
  const Claim claim{"Gains level off near p = 8", "p = 8, on 4 cores"};
  const std::uint64_t lanes = levelling_lanes(evidence);
  if (lanes == 0) return claim.untested(evidence.lack_of("cpu"));
  const auto found = fmt::format("p = {}, on {} cores", lanes, evidence.host().cores);
  if (std::ranges::any_of(lane_series(evidence), was_busy)) return claim.untested(busy_host, found);
  if (evidence.host().cores < their_cores) return claim.untested("it needs 4 cores or more", found);
  return claim.decided(lanes >= 4, found,
                       "the fewest lanes within 10% of the best time must be 4 or more");
}

Claim judge_choice(const Evidence& evidence) {
  const Claim claim{"The method arrives at m = 2^20 KiB", "m = 2^20, t = 1, p = 8"};
  const std::uint64_t lanes = levelling_lanes(evidence);
  const Record* best = lanes != 0 ? double_memory(evidence, "argon2id", lanes).best : nullptr;
  const Record* again = best != nullptr ? evidence.login("cpu", best->params, fresh_seed) : nullptr;
  if (again == nullptr) return claim.untested("only the full form makes the whole search");
  const auto found = fmt::format("m = {}, t = 1, p = {}; {} in a fresh run", power_of(*best), lanes,
                                 format_seconds(latency(*again).value));
  if (std::ranges::any_of(evidence.logins("cpu"), was_busy))
    return claim.untested(busy_host, found);
  if (latency(*again).value > aim.most)
    return claim.untested("the fresh run did not confirm it", found);
  return claim.decided(number(*best, "mcost") == 1U << chosen, found,
                       "the most memory within 1 s, at the p where gains level off");
}

std::vector<Block> exhibits(const Evidence& evidence) {
  const Axis time{.label = "time of one hash", .unit = Unit::seconds, .log = true};
  Figure by_memory{
      .name = "time-against-memory",
      .title = "Time against memory",
      .caption = "With allocation. Argon2i has t = 3, and the others t = 1.",
      .x = {.label = "memory", .unit = Unit::bytes, .log = true},
      .y = time,
      .markers = {{.label = "1 s", .y = aim.most}, {.label = "0.5 s", .y = aim.least}}};
  const auto add_curve = [&](const std::string& variant, std::uint64_t lanes) {
    Series series{.label = fmt::format("{}, p = {}", variant, lanes)};
    for (unsigned size = 10; size <= greatest; ++size) {
      if (const Record* login = evidence.login("cpu", argon2(variant, size, lanes))) {
        series.points.push_back({real(login->params->memory_bytes()), latency(*login).value});
      }
    }
    if (!series.points.empty()) by_memory.series.push_back(series);
  };
  for (const char* variant : variants) add_curve(variant, 1);
  if (const std::uint64_t lanes = levelling_lanes(evidence); lanes > 1)
    add_curve("argon2id", lanes);

  Figure by_lanes{.name = "time-against-lanes",
                  .title = "Time against lanes",
                  .caption = fmt::format("On {} cores.", evidence.host().cores),
                  .x = {.label = "lanes, p", .log = true},
                  .y = {.label = time.label, .unit = time.unit, .from_zero = true}};
  for (const Record* login : lane_series(evidence)) {
    if (by_lanes.series.empty())
      by_lanes.series.emplace_back("argon2id, " + format_size(login->params->memory_bytes()));
    by_lanes.series.front().points.push_back(
        {real(login->params->parallelism()), latency(*login).value});
  }
  return {by_memory, by_lanes};
}

Findings judge(const Evidence& evidence) {
  return {.claims =
              {judge_time({"Argon2id with m = 2^19 KiB fits within 1 s at p = 1", "it fits"},
                          evidence, argon2("argon2id", fits_one_lane, 1), {.most = aim.most},
                          "it must take at most 1 s"),
               judge_lanes(evidence),
               judge_time({"m = 2^20 KiB, t = 1, p = 8 takes 0.5 to 1 s", "0.5 to 1 s"}, evidence,
                          argon2("argon2id", chosen, 8), aim, "it must be within that range"),
               judge_choice(evidence),
               judge_hashes(
                   {"The printed hashes are those of 2^19 KiB, though the last is typed with -m 20",
                    "2 hashes"},
                   printed_hashes(definition()), evidence.hashes())},
          .exhibits = exhibits(evidence)};
}

}  // namespace

Study definition() {
  return {.name = "argon2-netbsd",
          .title = "Choosing Argon2's parameters as NetBSD did",
          .source =
              "J. High, Incorporating the memory-hard Argon2 hashing scheme into NetBSD "
              "(second report), 2019, on a 4-core i5-2500",
          .method = {"With a 16-byte salt and a 32-byte hash, aim at 0.5 to 1 s. Double m for each "
                     "variant at p = 1, then vary p, then vary m again at the best p, and confirm "
                     "by a fresh run. Times are of this program's code, with allocation, so a "
                     "claim about a time also tests how far code and machines have come.",
                     "The quick form times the report's own two settings, varies p at 64 MiB, and "
                     "makes no search."},
          .printed_hashes = "argon2-netbsd.jsonl",
          .stages = stages,
          .next_stages = next_stages,
          .judge = judge};
}

}  // namespace gpubench::study::argon2_netbsd
