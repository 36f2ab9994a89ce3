#include "schemes/scrypt/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "core/error.hpp"

namespace gpubench {
namespace {

// The RFC allows r * p up to 2^30, but memory_bytes leaves out those p blocks, so they stay small.
constexpr std::uint64_t most_r_times_p = std::uint64_t{1} << 20U;

std::uint64_t parse_r(const Settings& settings) {
  return count_setting(settings, "blocks", 1, most_r_times_p);
}

// The RFC's N < 2^(16 r) serves no purpose, and Ethereum's key files and libsodium ignore it.
constexpr std::uint64_t greatest_n = std::uint64_t{1} << 31U;

std::uint64_t parse_n(const Settings& settings) {
  const std::uint64_t n = count_setting(settings, "mcost", 2, greatest_n);
  if (std::has_single_bit(n)) return n;
  throw UsageError(keyed("mcost"), settings.at("mcost"),
                   fmt::format("scrypt's N must be a power of two; the nearest are {} and {}",
                               std::bit_floor(n), std::bit_ceil(n)));
}

}  // namespace

ScryptParams::ScryptParams(const Settings& settings)
    : r(parse_r(settings)),
      n(parse_n(settings)),
      p(count_setting(settings, "threads", 1, most_r_times_p / r)),
      outlen(count_setting(settings, "outlen", 1, max_input_bytes)) {}

std::vector<Field> ScryptParams::fields() const {
  return {{"mcost", n}, {"blocks", r}, {"threads", p}, {"outlen", outlen}};
}

std::uint64_t ScryptParams::memory_bytes() const { return n * block_bytes(); }

Cost ScryptParams::cost_keeping(std::uint64_t k) const {
  // Reading block j takes j mod k more mixes; this is their sum over all j.
  const auto triangle = [](std::uint64_t x) { return real(x) * (real(x) - 1) / 2; };
  const double reading = real(n) + real(n / k) * triangle(k) + triangle(n % k);
  const double mixes = real(n) + reading;
  const double steps = real(p) * mixes * 2 * real(r);
  const std::uint64_t kept_bytes = divide_up(n, k) * block_bytes();
  // Salsa20/8 is 8 rounds of 16 updates, four deep, each an addition, a rotation and an xor. It
  // comes between an xor and an addition of all 16 words. On the chain an update is two deep, since
  // AMD's cards xor and add in one instruction.
  return {.memory_bytes = kept_bytes,
          .keep = k,
          .steps = steps,
          .occupancy = reading / mixes,
          .traffic_bytes = real(p) * (real(kept_bytes) + real(memory_bytes())),
          .operations = steps * (8 * 16 * 3 + 2 * 16),
          .chain_instructions = steps * (8 * 4 * 2 + 2),
          .chain_reads = real(p) * real(n)};
}

Cost ScryptParams::cost_with(const Saving& saving) const {
  Cost attack = Params::cost_with(saving);
  // Computing a block again reads only the kept one before it.
  attack.traffic_bytes = real(p) * (real(attack.memory_bytes) + real(memory_bytes()));
  return attack;
}

std::vector<Cost> ScryptParams::attacks() const {
  std::vector<Cost> costs;
  // Above 64, the ceiling moves by under 2% from one of these to the next.
  for (std::uint64_t k = 1; k <= n; k += divide_up(k, 64)) costs.push_back(cost_keeping(k));
  return costs;
}

double ScryptParams::graph_steps() const { return real(p) * real(2 * n + 1); }

std::uint64_t ScryptParams::mcost_within(const Settings& settings, std::uint64_t bytes) {
  const std::uint64_t r = parse_r(settings);
  return std::clamp<std::uint64_t>(std::bit_floor(bytes / (128 * r)), 2, greatest_n);
}

}  // namespace gpubench
