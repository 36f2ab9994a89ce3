#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/study/linearity.hpp"
#include "commands/study/study.hpp"
#include "core/units.hpp"

namespace gpubench::study::lyra2_java {

Study definition();

namespace {

using Numbers = std::vector<std::uint64_t>;

constexpr std::uint64_t fixed_passes = 10;
constexpr std::uint64_t fixed_rows = 20;
constexpr const char* no_port = "name the Java port with --device 'cmd:java ...'";

// 10, 20, ... 200, after `least` if that is given.
Numbers tens(std::uint64_t least = 0) {
  Numbers values(least != 0 ? 1 : 0, least);
  for (std::uint64_t value = 10; value <= 200; value += 10) values.push_back(value);
  return values;
}

std::vector<ParamsPtr> grid(const std::vector<std::string>& sponges, std::uint64_t columns,
                            const Numbers& passes, const Numbers& rows) {
  std::vector<ParamsPtr> points;
  for (const std::string& sponge : sponges) {
    for (const std::uint64_t tcost : passes) {
      for (const std::uint64_t mcost : rows) {
        points.push_back(point("lyra2", {{"columns", columns}, {"tcost", tcost}, {"mcost", mcost}},
                               {{"sponge", sponge}}));
      }
    }
  }
  return points;
}

std::vector<Stage> stages(const Resources& resources) {
  std::vector<std::string> everyone{own_command};
  std::ranges::copy(resources.programs, std::back_inserter(everyone));
  const std::vector<std::string> sponges{"blake2b", "blamka"};
  if (resources.quick) {
    const Options options{.max_seconds = 0.3, .cores = 1};
    const Numbers few{20, 80, 140, 200};
    return {{"lines-256", grid(sponges, 256, {fixed_passes}, few), everyone, {}, options},
            {"lines-256", grid(sponges, 256, few, {fixed_rows}), everyone, {}, options},
            {"grid-256", grid({"blamka"}, 256, few, few), {own_command}, {}, options}};
  }
  const Options options{.max_seconds = 2, .cores = 1};
  std::vector<Stage> all;
  for (const std::uint64_t columns : {256U, 2048U}) {
    const auto lines = fmt::format("lines-{}", columns);
    all.push_back({lines, grid(sponges, columns, {fixed_passes}, tens()), everyone, {}, options});
    all.push_back({lines, grid(sponges, columns, tens(), {fixed_rows}), everyone, {}, options});
    all.push_back({fmt::format("grid-{}", columns),
                   grid(sponges, columns, tens(1), tens(3)),
                   everyone,
                   {},
                   options});
  }
  return all;
}

bool is_port(const std::string& id) {
  const std::string program = id.substr(0, id.find(' '));
  return program == "cmd:java" || program.ends_with("/java") || id.find(".jar") != id.npos;
}

std::string label_of(const std::string& id) {
  return is_port(id) ? "the Java port" : code_name(id);
}

Records logins_of(const Evidence& evidence, const std::string& id) {
  Records logins = evidence.logins(id);
  std::erase_if(logins,
                [](const Record* login) { return login->params->scheme().name != "lyra2"; });
  return logins;
}

enum class Along : std::uint8_t { rows, passes, work };
enum class Cost : std::uint8_t { time, memory };

// A curve's records are minutes apart, over which a machine's speed drifts.
Estimate time_of(const Record& login) {
  constexpr double drift = 0.05;
  return {latency(login).value, std::hypot(latency(login).error, drift)};
}

// On huge pages a resident set grows in steps of 2 MiB.
Estimate memory_of(std::uint64_t peak) {
  return {real(peak), 2 * MiB / std::sqrt(12) / real(peak)};
}

// One for each sponge and row length.
Curves curves_of(const Records& logins, Along along, Cost cost) {
  Curves curves;
  for (const Record* login : logins) {
    const std::uint64_t rows = number(*login, "mcost");
    const std::uint64_t passes = number(*login, "tcost");
    const auto peak = login->figures->peak_memory_bytes;
    // The lines alone say nothing of how T and R combine.
    if ((along == Along::rows && passes != fixed_passes) ||
        (along == Along::passes && rows != fixed_rows) ||
        (along == Along::work && (passes == fixed_passes || rows == fixed_rows)) ||
        (cost == Cost::memory && !peak)) {
      continue;
    }
    const std::uint64_t x = along == Along::rows     ? rows
                            : along == Along::passes ? passes
                                                     : (passes + 1) * rows;
    curves[fmt::format("{}, C = {}", word(*login, "sponge"), number(*login, "columns"))].push_back(
        {real(x), cost == Cost::time ? time_of(*login) : memory_of(*peak)});
  }
  for (auto& [label, readings] : curves) std::ranges::sort(readings, {}, &Reading::x);
  return curves;
}

void judge_growth(const Evidence& evidence, const std::string& id, const std::string& who,
                  std::vector<Claim>& claims) {
  const Records logins = logins_of(evidence, id);
  const std::string lack = id.empty() ? no_port : evidence.lack_of(id);
  const auto claim = [&](const char* text, const char* published) {
    return Claim{fmt::format("{} ({})", text, who), published};
  };
  claims.insert(claims.end(), {judge_linear(claim("Time is linear in R", "linear"),
                                            curves_of(logins, Along::rows, Cost::time), lack),
                               judge_linear(claim("Time is linear in T", "linear"),
                                            curves_of(logins, Along::passes, Cost::time), lack),
                               judge_linear(claim("Memory is linear in R", "linear"),
                                            curves_of(logins, Along::rows, Cost::memory), lack),
                               judge_flat(claim("Memory is flat in T", "flat"),
                                          curves_of(logins, Along::passes, Cost::memory), lack)});
  const Curves whole = curves_of(logins, Along::work, Cost::time);
  if (id != own_command && whole.empty()) return;
  claims.push_back(judge_linear(
      claim("Over the grid, time is linear in (T + 1)·R", "linear in each"), whole, lack));
}

Claim judge_port(const Evidence& evidence, const std::string& port, const std::string& native,
                 Cost cost) {
  const Claim claim{
      cost == Cost::time ? "The Java port is slower than C" : "The Java port is larger than C",
      cost == Cost::time ? "slower" : "larger"};
  if (port.empty()) return claim.untested(no_port);
  std::vector<double> ratios;
  for (const Record* theirs : logins_of(evidence, port)) {
    const Record* other = evidence.login(native, theirs->params);
    if (other == nullptr) continue;
    if (cost == Cost::time) {
      const Estimate ratio = latency(*theirs) / latency(*other);
      if (!std::isinf(ratio.error)) ratios.push_back(ratio.value);
    } else if (theirs->figures->peak_memory_bytes && other->figures->peak_memory_bytes) {
      ratios.push_back(real(*theirs->figures->peak_memory_bytes) /
                       real(*other->figures->peak_memory_bytes));
    }
  }
  if (ratios.empty()) {
    return claim.untested(evidence.lack_of(evidence.logins(port).empty() ? port : native));
  }
  const auto [least, most] = std::ranges::minmax(ratios);
  return claim.decided(least > 1,
                       fmt::format("{}× to {}× {}, over {} points", format_number(least),
                                   format_number(most), label_of(native), ratios.size()),
                       "it must be so at every point");
}

Figure line_figure(const Evidence& evidence, const std::vector<std::string>& ids, Along along,
                   Cost cost) {
  const bool rows = along == Along::rows;
  const bool time = cost == Cost::time;
  Figure figure{
      .name = fmt::format("{}-against-{}", time ? "time" : "memory", rows ? "rows" : "passes"),
      .title = fmt::format("{} against {}", time ? "Wall time" : "Peak memory", rows ? "R" : "T"),
      .caption = fmt::format(
          "One whole process for each hash, with {}.",
          rows ? fmt::format("T = {}", fixed_passes) : fmt::format("R = {}", fixed_rows)),
      .x = {.label = rows ? "rows, R" : "passes, T", .log = true},
      .y = {.label = time ? "wall time" : "peak memory",
            .unit = time ? Unit::seconds : Unit::bytes,
            .log = true}};
  for (const std::string& id : ids) {
    for (const auto& [label, readings] : curves_of(logins_of(evidence, id), along, cost)) {
      Series& series = figure.series.emplace_back(label_of(id) + ", " + label);
      for (const auto& [x, y] : readings) series.points.push_back({x, y.value});
    }
  }
  return figure;
}

// Of this program with blamka, at the shortest row length that has a grid.
std::optional<Figure> grid_figure(const Evidence& evidence) {
  for (const std::uint64_t columns : {256U, 2048U}) {
    std::map<std::pair<double, double>, double> times;
    std::set<double> rows;
    std::set<double> passes;
    for (const Record* login : logins_of(evidence, own_command)) {
      if (word(*login, "sponge") != "blamka" || number(*login, "columns") != columns) continue;
      const std::pair at{real(number(*login, "tcost")), real(number(*login, "mcost"))};
      times[at] = latency(*login).value;
      // The lines may be finer than the grid, and would leave it full of holes.
      if (at.first == fixed_passes || at.second == fixed_rows) continue;
      passes.insert(at.first);
      rows.insert(at.second);
    }
    if (rows.empty()) continue;
    passes.insert(fixed_passes);
    rows.insert(fixed_rows);
    HeatMap map{.scale = {.label = "wall time", .unit = Unit::seconds, .log = true},
                .columns = {rows.begin(), rows.end()},
                .rows = {passes.begin(), passes.end()}};
    for (const double tcost : passes) {
      auto& line = map.cells.emplace_back();
      for (const double mcost : rows) {
        const auto found = times.find({tcost, mcost});
        line.push_back(found == times.end() ? std::nullopt : std::optional(found->second));
      }
    }
    return Figure{
        .name = "time-over-the-grid",
        .title = "Wall time over the grid",
        .caption = fmt::format("This program, measured, with blamka and C = {}.", columns),
        .x = {.label = "rows, R"},
        .y = {.label = "passes, T"},
        .heat_map = map};
  }
  return {};
}

Findings judge(const Evidence& evidence) {
  std::vector<std::string> ids{own_command};
  std::string port;
  std::string native = own_command;
  for (const std::string& id : evidence.programs()) {
    ids.push_back(id);
    (is_port(id) ? port : native) = id;
  }

  Findings findings;
  findings.claims.push_back(judge_hashes({"The printed hashes are Lyra2's", "18 hashes"},
                                         printed_hashes(definition()), evidence.hashes()));
  for (const std::string& id : ids) judge_growth(evidence, id, label_of(id), findings.claims);
  if (port.empty()) judge_growth(evidence, "", "the Java port", findings.claims);
  for (const Cost cost : {Cost::time, Cost::memory}) {
    findings.claims.push_back(judge_port(evidence, port, native, cost));
    for (const Along along : {Along::rows, Along::passes}) {
      findings.exhibits.emplace_back(line_figure(evidence, ids, along, cost));
    }
  }
  if (const auto figure = grid_figure(evidence)) findings.exhibits.emplace_back(*figure);
  return findings;
}

}  // namespace

Study definition() {
  return {
      .name = "lyra2-java",
      .title = "Time and memory of Lyra2 in Java and in C",
      .source =
          "A. Lisianoi, Optimized native implementation of Lyra2 password hashing scheme "
          "in Java, TU Wien, 2017",
      .method = {"Each hash is a whole process, timed from its start to its exit, with its peak "
                 "resident memory. There are two lines, T = 10 with R varied and R = 20 with T "
                 "varied, and a grid of both up to 200, for blake2b and blamka with C = 256 and "
                 "2048. The quick form has four values of each, and C = 256.",
                 "A time is taken to drift by 5% between records, and peak memory to move in steps "
                 "of 2 MiB, as it does on huge pages. A curve whose misfit those could explain "
                 "decides nothing, and a claim holds only if at least half its curves pass.",
                 "C means the authors' program if it is named, and otherwise this one. Sixteen "
                 "of the thesis's printed hashes need 12 rounds, which their command lines "
                 "leave out."},
      .programs = "the Java port, and the authors' C program",
      .printed_hashes = "lyra2-thesis.jsonl",
      .stages = stages,
      .judge = judge};
}

}  // namespace gpubench::study::lyra2_java
