#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "commands/study/study.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::study::lyra2_avx2 {
namespace {

constexpr std::array<std::uint64_t, 3> sizes{16, 32, 64};
// Each round has its own seed, and so its own records.
constexpr std::uint64_t rounds = 9;
constexpr const char* sse2 = "cpu:sse2";
constexpr const char* avx2 = "cpu:avx2";

struct Form {
  const char* variant;
  const char* sponge;

  [[nodiscard]] ParamsPtr at(std::uint64_t size) const {
    return point("lyra2", {{"mcost", size}, {"tcost", size}, {"outlen", 64}},
                 {{"variant", variant}, {"sponge", sponge}});
  }
  bool operator==(const Form&) const = default;
};
constexpr Form narrow{"v2.5-rot128", "blake2b"};
constexpr Form wide{"v2.5-rot256", "blake2b"};
// What someone else's code may have been compiled to compute.
constexpr std::array forms{narrow, wide, Form{"v3", "blake2b"}, Form{"v3", "blamka"}};

// The form that AVX2 code takes to set against SSE code of this one.
Form rival_of(Form form) { return form == narrow ? wide : form; }

struct Published {
  const char* label;
  double at_16;  // microseconds
  double at_64;
};
constexpr std::array published{Published{"reference SSE", 1757, 27424},
                               Published{"Gonçalves's SSE2", 1466, 23083},
                               Published{"Gonçalves's AVX2", 1209, 19073}};

struct Code {
  std::string id;
  Form form;

  [[nodiscard]] std::string label() const {
    return fmt::format("{} ({}, {})", code_name(id), form.variant, form.sponge);
  }
};

// A build of liblyra2, which has every form, and is named for the sake of its compiler.
bool is_own_library(const std::string& id) { return id.starts_with("lib:"); }

std::vector<Code> contestants(const Resources& resources) {
  std::vector<Code> codes{{sse2, narrow}, {avx2, wide}};
  for (const std::string& id : resources.programs) {
    if (is_own_library(id)) continue;
    const auto* found = std::ranges::find_if(
        forms, [&](const Form& form) { return resources.computes(id, form.at(sizes.front())); });
    const Form form = found != forms.end() ? *found : narrow;
    codes.insert(codes.end(), {{id, form}, {avx2, rival_of(form)}});
  }
  std::erase_if(codes, [&](const Code& code) {
    return code.id.starts_with("cpu:") &&
           std::ranges::count(resources.instruction_sets, code.id) == 0;
  });
  return codes;
}

// Code to be compared is timed side by side, since a machine's speed drifts.
std::vector<Stage> stages(const Resources& resources) {
  const std::vector<Code> codes = contestants(resources);
  std::vector<Stage> all;
  for (std::uint64_t round = 1; round <= (resources.quick ? 1 : rounds); ++round) {
    const Options options{.max_seconds = resources.quick ? 0.8 : 2, .cores = 1, .seed = round};
    for (const std::uint64_t size : sizes) {
      for (const auto& [id, form] : codes)
        all.push_back({"times", {form.at(size)}, {id}, {}, options});
      for (const std::string& id : resources.programs) {
        if (is_own_library(id)) all.push_back({"compilers", {wide.at(size)}, {id}, {}, options});
      }
    }
  }
  return all;
}

struct Timing {
  Code code;
  std::uint64_t size;

  [[nodiscard]] const Record* in(const Evidence& evidence, std::uint64_t round) const {
    return evidence.login(code.id, code.form.at(size), round);
  }
};

struct Ratio {
  Estimate estimate;
  bool knows_drift = false;  // its error is the scatter between rounds
};

// The median of the ratios within a round. A busy round counts only if there is no other.
std::optional<Ratio> ratio_of(const Evidence& evidence, const Timing& top, const Timing& bottom) {
  std::optional<Ratio> single;
  std::vector<double> quiet;
  for (std::uint64_t round = 1; round <= rounds; ++round) {
    const Record* above = top.in(evidence, round);
    const Record* below = bottom.in(evidence, round);
    if (above == nullptr || below == nullptr) continue;
    const Estimate ratio = latency(*above) / latency(*below);
    if (!std::isinf(ratio.error)) quiet.push_back(ratio.value);
    if (!single || ratio.error < single->estimate.error) single = Ratio{ratio};
  }
  if (2 * quiet.size() < rounds) return single;
  return Ratio{median_of(summarise(quiet, "")), true};
}

// Holds if the time that `fast` takes, as a share of `slow`'s, is within the band on average.
Claim judge_saving(const Claim& claim, const Evidence& evidence, const Code& fast, const Code& slow,
                   Band band, const std::string& test) {
  Estimate mean;
  bool knows_drift = true;
  std::vector<double> shares;
  std::vector<std::string> savings;
  for (const std::uint64_t size : sizes) {
    const auto ratio = ratio_of(evidence, {fast, size}, {slow, size});
    if (!ratio) {
      const bool has_fast = Timing{fast, size}.in(evidence, 1) != nullptr;
      return claim.untested(evidence.lack_of(has_fast ? slow.id : fast.id));
    }
    const Estimate share = ratio->estimate;
    knows_drift = knows_drift && ratio->knows_drift;
    shares.push_back(share.value);
    mean.value += share.value / sizes.size();
    mean.error = std::hypot(mean.error, share.error / sizes.size());
    savings.push_back(fmt::format("{}%", std::lround(100 * (1 - share.value))));
  }
  if (!knows_drift) {
    // The sizes roughly agree, so their scatter shows drift that no one record does.
    double squares = 0;
    for (const double share : shares) squares += std::pow(share / mean.value - 1, 2);
    mean.error = std::max(mean.error, std::sqrt(squares / (sizes.size() * (sizes.size() - 1))));
  }
  return decide(claim, mean, band, fmt::format("{} less, at R = T = 16, 32, 64", join(savings)),
                test);
}

Claim judge_scaling(const Evidence& evidence) {
  const double expected = published.back().at_64 / published.back().at_16;
  const Claim claim{"From R = T = 16 to 64, time grows as R·T", fmt::format("{:.1f}×", expected)};
  const Code own{avx2, wide};
  const auto growth = ratio_of(evidence, {own, 64}, {own, 16});
  if (!growth) return claim.untested("it needs records of cpu:avx2");
  return decide(claim, growth->estimate, {0.75 * expected, 1.25 * expected},
                fmt::format("{:.1f}×", growth->estimate.value), "it must be within 25%");
}

std::optional<double> median_seconds(const Evidence& evidence, const Timing& timing) {
  std::vector<double> seconds;
  for (std::uint64_t round = 1; round <= rounds; ++round) {
    if (const Record* login = timing.in(evidence, round)) seconds.push_back(latency(*login).value);
  }
  if (seconds.empty()) return {};
  return summarise(seconds, "").median;
}

std::vector<Block> exhibits(const Evidence& evidence, const std::vector<Code>& codes) {
  Figure figure{.name = "time-by-code",
                .title = "Time of one hash",
                .caption =
                    "With allocation. The published times are from a Core i7-4770, so "
                    "compare the gaps and not the heights.",
                .x = {.label = "R = T", .log = true},
                .y = {.label = "time", .unit = Unit::seconds, .log = true}};
  Table table{.header = {"code", "source", "R = T = 16", "32", "64"}, .alignment = "wlrrr"};
  for (const Code& code : codes) {
    Series series{.label = code.label()};
    std::vector<Cell> row{code.label(), "measured"};
    for (const std::uint64_t size : sizes) {
      const auto seconds = median_seconds(evidence, {code, size});
      row.emplace_back(seconds ? format_seconds(*seconds) : "-");
      if (seconds) series.points.push_back({real(size), *seconds});
    }
    if (series.points.empty()) continue;
    figure.series.push_back(series);
    table.rows.push_back(row);
  }
  for (const auto& [label, at_16, at_64] : published) {
    figure.series.push_back({label, Origin::published, {{16, at_16 / 1e6}, {64, at_64 / 1e6}}});
    table.rows.push_back(
        {label, "published", format_seconds(at_16 / 1e6), "-", format_seconds(at_64 / 1e6)});
  }
  return {figure, table};
}

std::string published_saving(const Published& slow) {
  return fmt::format("{:.0f}%, {:.0f}% less, at 16, 64",
                     100 * (1 - published.back().at_16 / slow.at_16),
                     100 * (1 - published.back().at_64 / slow.at_64));
}

// Two builds of AVX2 code that are named alike, as lib: or as phs:, are taken for one source.
std::vector<Claim> judge_compilers(const Evidence& evidence, const std::vector<Code>& codes) {
  const Claim general{"On AVX2, Clang's code is a little faster than GCC's", "about 3% less time"};
  std::map<std::string, std::map<std::string, std::vector<Code>>> builds;
  for (const Code& code : codes) {
    const Record* login = evidence.login(code.id, wide.at(sizes.front()));
    if (login == nullptr || code.form != wide) continue;
    const std::string& driver = login->device.driver;
    builds[login->device.api][driver.substr(driver.rfind(' ') + 1)].push_back(code);
  }
  std::vector<Claim> claims;
  for (auto& [api, by_compiler] : builds) {
    if (by_compiler["Clang"].size() != 1 || by_compiler["GCC"].size() != 1) continue;
    const Code& clang = by_compiler["Clang"].front();
    const Code& gcc = by_compiler["GCC"].front();
    claims.push_back(judge_saving(
        {fmt::format("{} ({} and {})", general.text, code_name(clang.id), code_name(gcc.id)),
         general.published},
        evidence, clang, gcc, {0.9, 0.99}, "it must save 1% to 10% on average"));
  }
  if (claims.empty())
    claims.push_back(
        general.untested("name a build by each, as --device lib:lyra2:PATH or phs:PATH"));
  return claims;
}

Findings judge(const Evidence& evidence) {
  std::vector<Code> codes{{sse2, narrow}};
  for (const Form& form : forms) {
    if (form != narrow) codes.push_back({avx2, form});
  }
  std::vector<Code> baselines;
  std::vector<Code> his_avx2;
  for (const std::string& id : evidence.programs()) {
    for (const Form& form : forms) {
      if (!evidence.was_tried(id, form.at(sizes.front()))) continue;
      codes.push_back({id, form});
      if (!is_own_library(id)) (form == wide ? his_avx2 : baselines).push_back(codes.back());
    }
  }

  Findings findings{.exhibits = exhibits(evidence, codes)};
  const auto headline = [](const std::string& fast, const std::string& slow) {
    return Claim{fmt::format("{} takes about 30% less time than {}", fast, slow),
                 published_saving(published.front())};
  };
  if (baselines.empty()) {
    findings.claims.push_back(headline("AVX2", "the authors' SSE code")
                                  .untested("name their code with --device phs:LIBRARY"));
  }
  for (const Code& baseline : baselines) {
    std::vector<Code> rivals = baseline.form == narrow ? his_avx2 : std::vector<Code>{};
    rivals.push_back({avx2, rival_of(baseline.form)});
    for (const Code& rival : rivals) {
      findings.claims.push_back(judge_saving(headline(code_name(rival.id), baseline.label()),
                                             evidence, rival, baseline, {.most = 0.8},
                                             "it must save 20% or more on average"));
    }
  }
  findings.claims.push_back(
      judge_saving({"AVX2 is faster than SSE2 by the same hand (cpu:avx2 and cpu:sse2)",
                    published_saving(published[1])},
                   evidence, {avx2, wide}, {sse2, narrow}, {.most = 0.9},
                   "it must save 10% or more on average"));
  findings.claims.push_back(judge_scaling(evidence));
  std::ranges::copy(judge_compilers(evidence, codes), std::back_inserter(findings.claims));
  return findings;
}

}  // namespace

Study definition() {
  return {
      .name = "lyra2-avx2",
      .title = "What AVX2 gains over SSE for Lyra2",
      .source =
          "G. P. Gonçalves and D. F. Aranha, Implementação da função Lyra2 para "
          "arquiteturas modernas, 2014",
      // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): each paragraph runs over several lines
      .method = {"The median time of one hash with its allocation, on one core: draft 2.5, "
                 "C = 256, 64 bytes out, and R = T = 16, 32 and 64. SSE code rotates by 128 "
                 "bits and AVX2 code by 256, so their hashes differ, as they did in the paper.",
                 "This program's hash takes fresh pages from the system and wipes them, which "
                 "weighs most at the smallest size; its records also have the time without that.",
                 "The full form times every code in turn, nine times over. A figure is the median "
                 "of the ratios within a round, and its error is their scatter. The quick form has "
                 "one round, and takes the scatter between the sizes for its error.",
                 "Code that is named is first asked for one hash, to learn which form it "
                 "computes. That of the 256-bit draft is taken for AVX2 code, and any other "
                 "for an SSE baseline.",
                 "To compare the compilers, name two builds of one AVX2 source, such as liblyra2. "
                 "Each leaves its mark in a library that is not stripped."},
      .programs = "the authors' SSE code, Gonçalves's, and builds of liblyra2",
      .stages = stages,
      .judge = judge};
}

}  // namespace gpubench::study::lyra2_avx2
