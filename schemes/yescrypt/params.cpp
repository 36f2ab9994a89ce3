#include "schemes/yescrypt/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "core/error.hpp"

namespace gpubench {
namespace {

constexpr std::uint64_t most_n = std::uint64_t{1} << 31U;

// memory_bytes leaves out each lane's block and S-boxes, so those stay small.
std::uint64_t parse_r(const Settings& settings) {
  return count_setting(settings, "blocks", 1, 1024);
}
std::uint64_t parse_p(const Settings& settings) {
  return count_setting(settings, "threads", 1, 1024);
}

// libcrypt wants four blocks for each lane.
std::uint64_t least_n(std::uint64_t p) { return std::bit_ceil(4 * p); }

std::uint64_t parse_n(const Settings& settings, std::uint64_t p) {
  const std::uint64_t n = count_setting(settings, "mcost", least_n(p), most_n);
  if (std::has_single_bit(n)) return n;
  throw UsageError(keyed("mcost"), settings.at("mcost"),
                   fmt::format("yescrypt's N must be a power of two; the nearest are {} and {}",
                               std::bit_floor(n), std::bit_ceil(n)));
}

// The first digit tells how many follow: none for 48 of its values, one for the next 8, two for the
// next 4, and so on.
std::string spelled(std::uint64_t number) {
  std::uint64_t first = 0;
  std::uint64_t bits = 0;
  for (std::uint64_t values = 48; number >= values << bits; values = (65 - first) / 2, bits += 6) {
    number -= values << bits;
    first += values;
  }
  std::string text(1, yescrypt_alphabet[first + (number >> bits)]);
  for (; bits != 0; bits -= 6) text += yescrypt_alphabet[(number >> (bits - 6)) % 64];
  return text;
}

}  // namespace

YescryptParams::YescryptParams(const Settings& settings)
    : r(parse_r(settings)),
      p(parse_p(settings)),
      n(parse_n(settings, p)),
      t(count_setting(settings, "tcost", 0, most_t)) {}

std::vector<Field> YescryptParams::fields() const {
  return {{"mcost", n}, {"blocks", r}, {"threads", p}, {"tcost", t}};
}

std::vector<YescryptParams::Pass> YescryptParams::passes() const {
  const auto pass = [&](bool is_prehash, std::uint64_t blocks, std::uint64_t time) {
    const std::uint64_t share = blocks / p;
    const std::uint64_t steps = time < 2 ? divide_up((time + 1) * share, 3) : (time - 1) * share;
    const std::uint64_t rewrites = round_up(steps / p, 2);
    const std::uint64_t even = share / 2 * 2;
    return Pass{
        is_prehash, blocks, even, blocks - (p - 1) * even, rewrites, round_up(steps, 2) - rewrites};
  };
  if (n / p < 256 || n / p * r < 131072) return {pass(false, n, t)};
  return {pass(true, n / 64, 0), pass(false, n, t)};
}

// crypt_gensalt's costs 3 to 11 have r = 32, and N from 2^10 to 2^18.
std::string YescryptParams::system_name() const {
  const int factor = std::countr_zero(n) - 7;
  if (r != 32 || p != 1 || t != 0 || factor < 3 || factor > 11) return "";
  return "cost " + std::to_string(factor) +
         " (YESCRYPT_COST_FACTOR in login.defs, or rounds= for pam_unix)";
}

std::string YescryptParams::prefix() const {
  std::string text = "$y$j" + spelled(std::bit_width(n) - 2) + spelled(r - 1);
  const std::uint64_t present = (p > 1 ? 1U : 0U) + (t > 0 ? 2U : 0U);
  if (present != 0) text += spelled(present - 1);
  if (p > 1) text += spelled(p - 2);
  if (t > 0) text += spelled(t - 1);
  return text + "$";
}

// Each of the first N steps reads among the newest half or more of the blocks so far, and writes
// one. The spared quarter allows for late blocks that nothing reads. No trade-off is counted: to
// make a block again takes the S-boxes of its time, so checkpoints are large.
Cost YescryptParams::cost() const {
  double steps = 0;
  for (const Pass& pass : passes()) {
    steps += real(pass.blocks) + real(p) * real(pass.rewrites + pass.reads);
  }
  const Pass main = passes().back();
  const double memory = real(memory_bytes());
  const double late_bytes = real(p * block_bytes()) * real(2 * main.rewrites + main.reads);
  // A round is eight wide multiply-adds, each with an xor of two halves, and eight addresses. The
  // products are ready before the S-boxes answer, which leaves on the chain an addition, and an xor
  // that masks the address too.
  const double rounds = steps * real(2 * r) * 6;
  constexpr double on_chain = 2;
  return {.memory_bytes = memory_bytes(),
          .steps = steps,
          .occupancy = (real(n) / 2 + real(p) * real(main.rewrites + main.reads)) / steps,
          .traffic_bytes = 2 * memory + late_bytes,
          .spared_bytes = memory / 4,
          .caught = {.by_square_root = 1.5 * memory + late_bytes},
          .operations = rounds * (8 * 3 + 8),
          .chain_instructions = rounds * on_chain / real(p),
          .chain_reads = rounds / real(p),
          .lookups = {.table_bytes = box_bytes,
                      .rounds = rounds,
                      .reads_per_round = 8,
                      .instructions_per_round = on_chain}};
}

std::uint64_t YescryptParams::mcost_within(const Settings& settings, std::uint64_t bytes) {
  return std::clamp(std::bit_floor(bytes / (128 * parse_r(settings))), least_n(parse_p(settings)),
                    most_n);
}

}  // namespace gpubench
