#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "commands/study/crossing.hpp"
#include "commands/study/study.hpp"
#include "core/units.hpp"

namespace gpubench::study::tigerphs {
namespace {

// A ratio from another processor is taken to hold within this factor.
constexpr double leeway = 1.5;

struct Scale {
  std::uint64_t tiger_mcost;
  std::uint64_t scrypt_bytes;
  std::uint64_t cache_tcost;
};
constexpr Scale full_scale{21, 512 * MiB, 16};
constexpr Scale quick_scale{18, 64 * MiB, 8};
constexpr std::uint64_t chain_tcost = 8;

// A row of the paper's table. With no multiplies, it is scrypt.
struct Run {
  const char* label;
  std::uint64_t multiplies;
  std::uint64_t threads;
  double gib_per_second;
  double hardness;

  [[nodiscard]] ParamsPtr at(const Scale& scale) const {
    if (multiplies == 0) return point("scrypt", {{"memory", scale.scrypt_bytes}});
    return point("tigerphs",
                 {{"mcost", scale.tiger_mcost}, {"multiplies", multiplies}, {"threads", threads}});
  }
};
constexpr Run scrypt{"scrypt", 0, 1, 1.2, 0};
constexpr Run four{"TigerPHS, 4 multiplies", 4, 1, 7.7, 0.52};
constexpr Run three{"TigerPHS, 3 multiplies", 3, 1, 8.9, 0.40};
constexpr Run two_threads{"TigerPHS, 4 multiplies, 2 threads", 4, 2, 12.1, 0.36};
constexpr std::array runs{scrypt, four, three, two_threads};
constexpr double their_memmove = 17;
constexpr double their_memmove_on_two = 22;

ParamsPtr in_cache(std::uint64_t multiplies, std::uint64_t tcost) {
  return point("tigerphs", {{"mcost", 10}, {"multiplies", multiplies}, {"tcost", tcost}});
}

std::vector<Stage> stages(const Resources& resources) {
  const Scale& scale = resources.quick ? quick_scale : full_scale;
  const double seconds = resources.quick ? 1.5 : 15;
  std::vector<Stage> all;
  for (const Run& run : runs) {
    all.push_back({"table",
                   {run.at(scale)},
                   {"cpu"},
                   {},
                   {.max_seconds = seconds, .cores = std::min(resources.cores, run.threads)},
                   run.multiplies == three.multiplies || run.threads == 2});
  }
  all.push_back({"cache",
                 {in_cache(0, scale.cache_tcost), in_cache(1, scale.cache_tcost),
                  in_cache(4, chain_tcost), in_cache(8, chain_tcost)},
                 {"cpu"},
                 {},
                 {.max_seconds = seconds, .cores = 1}});
  Stage& parity = all.emplace_back(Stage{
      "parity", {}, {"cpu"}, resources.attackers, {.max_seconds = resources.quick ? 0.5 : 5}});
  std::ranges::copy(resources.models, std::back_inserter(parity.attackers));
  for (std::uint64_t bytes = MiB / 4; bytes <= 16 * MiB; bytes *= resources.quick ? 4 : 2) {
    parity.points.push_back(point("scrypt", {{"memory", bytes}}));
  }
  return all;
}

using Value = std::optional<Estimate>;

// The paper's quantities, from the records at one scale. Each is missing if a record is.
class Quantities {
 public:
  explicit Quantities(const Evidence& evidence)
      : evidence_(&evidence),
        scale_(evidence.login("cpu", four.at(full_scale)) != nullptr ? full_scale : quick_scale) {}

  [[nodiscard]] const Record* login(const Run& run) const {
    return evidence_->login("cpu", run.at(scale_));
  }
  // Each scheme writes its memory once and reads it once.
  [[nodiscard]] Value bandwidth(const Run& run, bool warm = false) const {
    const Record* record = login(run);
    if (record == nullptr) return {};
    return Estimate{2 * real(record->params->memory_bytes()) / GiB} /
           (warm ? warm_latency(*record) : latency(*record));
  }
  [[nodiscard]] Value memmove(const Run& run) const {
    const Record* record = login(run);
    if (record == nullptr || !record->figures->probes) return {};
    return Estimate{record->figures->probes->copy_bytes_per_second / GiB, 0.02};
  }
  [[nodiscard]] Value cache_bandwidth(std::uint64_t multiplies) const {
    for (const Scale& scale : {scale_, quick_scale}) {
      if (const Record* record = evidence_->login("cpu", in_cache(multiplies, scale.cache_tcost))) {
        return Estimate{2.0 * MiB / GiB * real(1ULL << scale.cache_tcost)} / latency(*record);
      }
    }
    return {};
  }
  // In cache, the multiplications set the pace from four on, so four more show what each takes.
  [[nodiscard]] Value hardness(const Run& run) const {
    const Record* fewer = evidence_->login("cpu", in_cache(4, chain_tcost));
    const Record* more = evidence_->login("cpu", in_cache(8, chain_tcost));
    const Record* record = login(run);
    if (fewer == nullptr || more == nullptr || record == nullptr || run.multiplies == 0) return {};
    const Estimate low = warm_latency(*fewer);
    const Estimate high = warm_latency(*more);
    if (high.value <= low.value) return {};
    const Estimate four_more{
        high.value - low.value,
        std::hypot(high.value * high.error, low.value * low.error) / (high.value - low.value)};
    const double chain = real(run.multiplies) * record->params->cost().steps / real(run.threads);
    return chain / (4 * more->params->cost().steps) * four_more / latency(*record);
  }

 private:
  const Evidence* evidence_;
  Scale scale_;
};

Value ratio(Value top, Value bottom) {
  return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
}

std::string times(double value) { return fmt::format("{:.2f}×", value); }
std::string percent(double value) { return fmt::format("{:.0f}%", 100 * value); }

std::vector<Claim> judge_speeds(const Evidence& evidence, const Quantities& ours) {
  std::vector<Claim> claims;
  const auto add = [&](const std::string& text, double published, Value found, Band band,
                       std::string (*format)(double)) {
    const Claim claim{text, format(published)};
    const auto test = std::isinf(band.most) ? "it must be at least " + format(band.least)
                                            : fmt::format("it must be {} to {}", format(band.least),
                                                          format(band.most));
    claims.push_back(found ? decide(claim, *found, band, format(found->value), test)
                           : claim.untested(evidence.lack_of("cpu")));
  };
  const auto at_least = [&](const std::string& text, double published, Value found) {
    add(text, published, found, {.least = published / leeway}, times);
  };
  // A gain holds if a third of it is there.
  const auto gain = [&](const std::string& text, const Run& run) {
    const double published = run.gib_per_second / four.gib_per_second;
    add(text, published, ratio(ours.bandwidth(run), ours.bandwidth(four)),
        {.least = 1 + (published - 1) / 3}, times);
  };

  at_least("TigerPHS fills memory several times as fast as scrypt (peak cost)",
           four.gib_per_second / scrypt.gib_per_second,
           ratio(ours.bandwidth(four), ours.bandwidth(scrypt)));
  gain("Three multiplies are faster than four", three);
  gain("Two threads are faster than one", two_threads);
  if (evidence.host().cores == 1) claims.back() = claims.back().untested("it needs two cores");
  at_least("It has about half of memmove's bandwidth (both in reused memory)",
           three.gib_per_second / their_memmove,
           ratio(ours.bandwidth(three, true), ours.memmove(three)));
  for (const Run& run : {four, three, two_threads}) {
    add(fmt::format("Multiplications alone take a good share of the time ({})", run.label),
        run.hardness, ours.hardness(run), {run.hardness / leeway, run.hardness * leeway}, percent);
  }
  at_least("In cache, one multiply keeps most of the bandwidth of none", 57.0 / 79,
           ratio(ours.cache_bandwidth(1), ours.cache_bandwidth(0)));
  return claims;
}

std::vector<Claim> judge_parity(const Evidence& evidence) {
  std::vector<Claim> claims;
  const Claim general{"For scrypt, a GPU is no faster than the CPU from about 4 MiB", "4 MiB"};
  for (const Crossing& crossing : crossings(evidence, "scrypt")) {
    if (crossing.is_ceiling) continue;
    const Claim claim{fmt::format("{} ({})", general.text, crossing.card), general.published};
    const bool holds = crossing.parity && *crossing.parity >= MiB && *crossing.parity <= 16 * MiB;
    claims.push_back(
        crossing.was_busy || crossing.advantage.back().x < 16 * MiB
            ? claim.untested(crossing.was_busy ? busy_host : "it needs records up to 16 MiB",
                             crossing.outcome())
            : claim.decided(holds, crossing.outcome(), "parity must lie from 1 to 16 MiB"));
  }
  if (claims.empty()) claims.push_back(general.untested(no_gpu));
  return claims;
}

std::vector<Block> exhibits(const Quantities& ours) {
  Figure figure{
      .name = "bandwidth",
      .title = "Memory bandwidth",
      .caption =
          "The published figures are from a 3.4 GHz Ivy Bridge, and in cache from a Haswell.",
      .x = {.label = "GiB a second", .from_zero = true}};
  Table table{.header = {"run", "memory", "time", "GiB/s", "published", "peak cost", "average cost",
                         "hardness", "published"},
              .alignment = "wrrrrrrrr"};
  const auto shown = [](Value value, std::string (*format)(double), double scale = 1) {
    return value ? format(scale * value->value) : "-";
  };
  const auto add = [&](const std::string& label, Value found, double published) {
    const std::size_t colour = table.rows.size();
    if (found) figure.bars.push_back({label, Origin::measured, found->value, colour});
    figure.bars.push_back({label, Origin::published, published, colour});
    table.rows.push_back(
        {label, "", "", shown(found, format_number), format_number(published), "", "", "", ""});
  };
  for (const Run& run : runs) {
    add(run.label, ours.bandwidth(run), run.gib_per_second);
    const Record* login = ours.login(run);
    if (login == nullptr) continue;
    auto& row = table.rows.back();
    const auto peak = ratio(ours.bandwidth(run), ours.bandwidth(scrypt));
    row[1] = format_size(login->params->memory_bytes());
    row[2] = format_seconds(latency(*login).value);
    row[5] = shown(peak, format_number);
    row[6] = shown(peak, format_number, run.multiplies == 0 ? 0.75 : 0.5);
    if (run.multiplies == 0) continue;
    row[7] = shown(ours.hardness(run), percent);
    row[8] = percent(run.hardness);
  }
  add("memmove", ours.memmove(three), their_memmove);
  add("memmove, 2 threads", ours.memmove(two_threads), their_memmove_on_two);
  add("1 MiB in cache, no multiplies", ours.cache_bandwidth(0), 79);
  add("1 MiB in cache, 1 multiply", ours.cache_bandwidth(1), 57);
  return {figure, table};
}

Findings judge(const Evidence& evidence) {
  const Quantities ours(evidence);
  Findings findings{.claims = judge_speeds(evidence, ours), .exhibits = exhibits(ours)};
  std::ranges::copy(judge_parity(evidence), std::back_inserter(findings.claims));
  findings.claims.insert(
      findings.claims.end(),
      {judge_randomness({"TigerPHS's memory passes dieharder's tests", "it passes"},
                        evidence.randomness_tests(), "tigerphs"),
       judge_randomness({"So does Lyra2's matrix", "no such claim"}, evidence.randomness_tests(),
                        "lyra2")});
  return findings;
}

std::vector<ParamsPtr> memories() {
  return {point("tigerphs", {{"memory", 64 * MiB}}), point("lyra2", {{"memory", 48 * MiB}})};
}

}  // namespace

Study definition() {
  return {.name = "tigerphs",
          .title = "The speed of TigerPHS against scrypt and memmove",
          .source =
              "B. Cox, TigerPHS: A Compute Time and Sequential Memory Hard Password Hashing "
              "Scheme, 2014",
          .method = {"One hash with its allocation: TigerPHS at 2 GiB, and scrypt at 512 MiB, the "
                     "valid size nearest the paper's 500. Bandwidth is two passes over the memory, "
                     "divided by the time. Peak cost is memory over time, relative to scrypt; "
                     "average cost scales it by the mean share in use (0.75 for scrypt, 0.5 for "
                     "TigerPHS). The quick form has an eighth of the memory.",
                     "Hardness is the share of the time that the serial multiplications alone "
                     "would take. One multiplication's time is measured in cache, as the gap "
                     "between eight multiplies and four. This program also wipes the memory "
                     "within the time. The paper's machine is another, so ratios are judged, and "
                     "not times.",
                     "The part dieharder is run only if it is named. It gives that program the "
                     "final memory of one hash after another, "
                     "at 64 MiB for TigerPHS and 48 MiB for Lyra2, with their default costs. It "
                     "runs 16 of dieharder's tests: those of Diehard and "
                     "of NIST, but for four that dieharder itself distrusts. The rest of the suite "
                     "needs over a hundred times the data. "
                     "The quick form runs two."},
          .takes_gpus = true,
          .stages = stages,
          .memories = memories,
          .judge = judge};
}

}  // namespace gpubench::study::tigerphs
