#include "measure/records/files/hashcat_modes.hpp"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "formats/input/text.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

bool fits(const HashcatBenchmark& benchmark, const std::string& version, std::string_view cost) {
  if (!cost.empty() && cost != fmt::format("Iterations: {}", benchmark.iterations)) return false;
  // Only the oldest benchmarks of a mode say 1, and they need not be the ones listed.
  if (version.empty()) return !cost.empty() && benchmark.iterations != 1;
  HashcatBenchmark::Version number{};
  char mark = 0;
  std::istringstream(version) >> mark >> number[0] >> mark >> number[1] >> mark >> number[2];
  // A build such as v5.1.0-42-gabc may already have the next release's parameters.
  HashcatBenchmark::Version latest = number;
  if (version.find('-') != std::string::npos) ++latest[2];
  return benchmark.first <= latest && number <= benchmark.last;
}

}  // namespace

HashcatMode hashcat_mode(std::uint64_t mode, const std::string& version, std::string_view cost) {
  bool is_ours = false;
  std::vector<ParamsPtr> fitting;
  for (const Scheme& scheme : schemes()) {
    for (const HashcatBenchmark& benchmark : scheme.hashcat) {
      if (benchmark.mode != mode) continue;
      is_ours = true;
      if (fits(benchmark, version, cost)) fitting.push_back(scheme.parse(benchmark.settings));
    }
  }
  if (!is_ours) return {};
  if (!fitting.empty() && fitting.front()->describe() == fitting.back()->describe()) {
    return {.params = fitting.front()};
  }
  return {.doubt = fmt::format(
              "its parameters cannot be told from {} and {}; give them, with the rate, in a table",
              version.empty() ? "no version" : "version " + in_quotes(version),
              cost.empty() ? "no count of iterations" : in_quotes(cost))};
}

}  // namespace gpubench
