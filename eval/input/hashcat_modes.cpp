#include "eval/input/hashcat_modes.hpp"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "eval/input/text.hpp"

namespace gpubench::eval {
namespace {

using Version = std::array<int, 3>;

constexpr Version newest{7, 99, 99};

struct Benchmark {
  std::uint64_t mode;
  Version first;
  Version last;
  std::uint64_t iterations;  // as the heading of the mode has them
  const char* scheme;
  Settings settings;
};

Settings scrypt(const char* n, const char* r, const char* p) {
  return {{"mcost", n}, {"blocks", r}, {"threads", p}};
}

// From each mode's self-test hash in hashcat's source. A build between two releases bears the
// earlier one's number: 57a8923b8, a 6.1.1, changed mode 8900 and began to print N as iterations.
// Up to 5.1.0, mode 15700 had r = 1 and p = 8, which RFC 7914 does not allow.
const std::vector<Benchmark>& benchmarks() {
  static const std::vector<Benchmark> all{
      {8900, {3, 5, 0}, {6, 1, 1}, 1, "scrypt", scrypt("1024", "1", "1")},
      {8900, {6, 1, 1}, newest, 16384, "scrypt", scrypt("16384", "8", "1")},
      {9300, {3, 5, 0}, {6, 1, 1}, 1, "scrypt", scrypt("16384", "1", "1")},
      {9300, {6, 1, 1}, newest, 16384, "scrypt", scrypt("16384", "1", "1")},
      {15700, {6, 0, 0}, {6, 1, 1}, 1, "scrypt", scrypt("262144", "8", "1")},
      {15700, {6, 1, 1}, newest, 262144, "scrypt", scrypt("262144", "8", "1")},
      {22700, {5, 1, 0}, {6, 1, 1}, 1, "scrypt", scrypt("16384", "8", "1")},
      {22700, {6, 1, 1}, newest, 16384, "scrypt", scrypt("16384", "8", "1")},
      {27700, {6, 2, 4}, newest, 16384, "scrypt", scrypt("16384", "8", "1")},
      {28200, {6, 2, 5}, newest, 16384, "scrypt", scrypt("16384", "8", "1")},
      {29800, {6, 2, 6}, newest, 32768, "scrypt", scrypt("32768", "8", "6")},
      // Its iterations are slices, four to a pass.
      {34000, {6, 2, 6}, newest, 12, "argon2id", {{"mcost", "65536"}, {"tcost", "3"}}}};
  return all;
}

bool fits(const Benchmark& benchmark, const std::string& version, std::string_view cost) {
  if (!cost.empty() && cost != fmt::format("Iterations: {}", benchmark.iterations)) return false;
  // Only the oldest benchmarks of a mode say 1, and they need not be the ones listed.
  if (version.empty()) return !cost.empty() && benchmark.iterations != 1;
  Version number{};
  char mark = 0;
  std::istringstream(version) >> mark >> number[0] >> mark >> number[1] >> mark >> number[2];
  return benchmark.first <= number && number <= benchmark.last;
}

}  // namespace

HashcatMode hashcat_mode(std::uint64_t mode, const std::string& version, std::string_view cost) {
  bool is_ours = false;
  std::vector<const Benchmark*> fitting;
  for (const Benchmark& benchmark : benchmarks()) {
    if (benchmark.mode != mode) continue;
    is_ours = true;
    if (fits(benchmark, version, cost)) fitting.push_back(&benchmark);
  }
  if (!is_ours) return {};
  if (!fitting.empty() && fitting.front()->settings == fitting.back()->settings) {
    return {.params = find_scheme(fitting.front()->scheme).parse(fitting.front()->settings)};
  }
  return {.doubt = fmt::format(
              "its parameters cannot be told from {} and {}; give them, with the rate, in a table",
              version.empty() ? "no version" : "version " + in_quotes(version),
              cost.empty() ? "no count of iterations" : in_quotes(cost))};
}

}  // namespace gpubench::eval
