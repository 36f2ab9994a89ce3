#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <regex>

#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/records/samples.hpp"
#include "tests/bench/race.hpp"
#include "tests/bench/targets.hpp"

namespace gpubench::bench {
namespace {

struct JohnFormat {
  const char* name;
  const char* costs;  // as its benchmark states them
  const char* scheme;
  Settings settings;
};

// Hashes a second on one thread, by its own benchmark.
double johns_rate(const std::string& john, const JohnFormat& format) {
  setenv("JOHN", john.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  const std::string command =
      fmt::format("OMP_NUM_THREADS=1 \"$JOHN\" --test=1 --format={} 2>&1", format.name);
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(*-env33-c,*-command-processor)
  if (pipe == nullptr) throw DeviceError("could not start " + john);
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const bool ended_well = pclose(pipe) == 0;

  std::smatch found;
  const std::regex rate(std::string(format.costs) + R"(\n[^0-9]*([0-9.]+)(K?) c/s real)");
  if (!ended_well || !std::regex_search(output, found, rate)) {
    throw UsageError("--john", john,
                     fmt::format("it gave no rate for {} at the usual costs, as John the Ripper "
                                 "jumbo's run/john does; it said: {}",
                                 format.name, printable(output)));
  }
  return std::stod(found[1]) * (found[2] == "K" ? 1000 : 1);
}

}  // namespace

void against_john(Scoreboard& board, const DevicePtr& cpu, const Peers& peers, double seconds) {
  if (peers.john.empty()) {
    board.unmeasured("the attacker on one core: × John the Ripper", "needs --john");
    return;
  }
  const Settings thousand{{"tcost", "1000"}};
  for (const JohnFormat& format : std::vector<JohnFormat>{
           {"bcrypt", "of 32", "bcrypt", {{"tcost", "5"}}},
           {"PBKDF2-HMAC-SHA1", "of 1000", "pbkdf2-sha1", thousand},
           {"PBKDF2-HMAC-SHA256", "of 1000", "pbkdf2-sha256", thousand},
           {"PBKDF2-HMAC-SHA512", "of 1000", "pbkdf2-sha512", thousand},
           {"scrypt", "of 16384, .* of 8, .* of 1", "scrypt", {{"mcost", "16384"}}}}) {
    const ParamsPtr params = find_scheme(format.scheme).parse(format.settings);
    const TimedCode best = best_attacker({cpu, params, {.cores = 1}}, cpu, 1, seconds);
    std::vector<double> ours;
    std::vector<double> theirs;
    std::vector<double> ratios;
    for (int round = 0; round < 5; ++round) {
      ours.push_back(1e9 / race({best}, 1)[0].median_nanoseconds() / params->cost().steps);
      theirs.push_back(johns_rate(peers.john, format));
      ratios.push_back(ours.back() / theirs.back());
    }
    board.at_least(fmt::format("attacker on one core, {}: × John the Ripper", params->describe()),
                   summarise(ratios, "").median, 1,
                   fmt::format("{:.0f} against {:.0f} a second ({})", summarise(ours, "").median,
                               summarise(theirs, "").median, best.request.tuning.kernel));
  }
}

}  // namespace gpubench::bench
