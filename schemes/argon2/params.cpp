#include "schemes/argon2/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/mix_cost.hpp"
#include "core/savings.hpp"

namespace gpubench {
namespace {

std::uint64_t parse_lanes(const Settings& settings) {
  return count_setting(settings, "threads", 1, (1U << 24U) - 1);
}

// A reference falls in the newest w of n blocks with probability √(w/n). Where addresses are fixed,
// a cache of w holds only blocks that will be read, and catches ∛(3w/n). These are the means over
// a pass, rounded up to cover several lanes.
CaughtReads caught_reads(Argon2Type type, double later_passes, double bytes) {
  if (type == Argon2Type::d) return {.by_square_root = (2.2 + 1.2 * later_passes) * bytes};
  if (type == Argon2Type::id) {
    return {.by_square_root = (0.65 + 1.2 * later_passes) * bytes, .by_cube_root = 1.45 * bytes};
  }
  // Half as much again, since a block whose reads are all caught need not be written.
  return {.by_cube_root = 1.5 * (2.3 + 1.6 * later_passes) * bytes};
}

// The passes' worth of writes that an attacker can leave out. Argon2i knows which blocks nothing
// reads. The others can drop late blocks, and compute again the few that are asked for.
double spared_passes(const Argon2Params& p) {
  if (p.type == Argon2Type::i) return 0.6 + (p.reads_old_block() ? 0 : 0.4 * real(p.tcost - 1));
  return p.tcost > 1 && p.reads_old_block() ? 1.0 / 8 : 1.0 / 4;
}

}  // namespace

Argon2Params::Argon2Params(Argon2Type which, const Settings& settings)
    : type(which),
      version(choice_setting(settings, "argon2_version", {"16", "19"}) == 0 ? 16 : 19),
      lanes(parse_lanes(settings)),
      mcost(count_setting(settings, "mcost", 8 * lanes, max_u32)),
      tcost(count_setting(settings, "tcost", 1, max_u32)),
      outlen(count_setting(settings, "outlen", 4, max_input_bytes)) {}

std::vector<Field> Argon2Params::fields() const {
  std::vector<Field> all{
      {"mcost", mcost}, {"tcost", tcost}, {"threads", lanes}, {"outlen", outlen}};
  if (version != 19) all.push_back({"argon2_version", version});
  return all;
}

Cost Argon2Params::cost() const {
  // The first two blocks of a lane come from BLAKE2b.
  const double steps = real(tcost) * real(lanes * lane_blocks()) - 2 * real(lanes);
  const double independent = type == Argon2Type::i    ? steps
                             : type == Argon2Type::id ? real(lanes * (lane_blocks() / 2 - 2))
                                                      : 0;
  const double dependent = steps - independent;
  const double bytes = real(memory_bytes());
  // Memory grows through the first pass, and Argon2id's first half of that can be replayed.
  double unheld_passes = type == Argon2Type::id ? 0.5 + 0.125 : 0.5;
  // Nothing refers to the old blocks of the segment that is being written: an eighth, on average.
  if (!reads_old_block()) unheld_passes += real(tcost - 1) / 8;
  // A block is 16 rounds, two deep, between two xors of its 256 halves of words. The xors and the
  // next block's index fit beside the last mix.
  return {.memory_bytes = memory_bytes(),
          .steps = steps,
          .occupancy = 1 - unheld_passes / real(tcost),
          .traffic_bytes = (2 * real(tcost) + (reads_old_block() ? real(tcost - 1) : 0)) * bytes,
          .spared_bytes = spared_passes(*this) * bytes,
          .caught = caught_reads(type, real(tcost - 1), bytes),
          .operations = steps * (16 * 8 * blamka_mix.operations + 2 * 256),
          .chain_instructions = steps * 4 * blamka_mix.chain / real(lanes),
          .chain_reads = dependent / real(lanes)};
}

std::vector<Cost> Argon2Params::attacks() const {
  // If no pass reads the old block, each can drop a block after its last use, as a lone pass can.
  if (type == Argon2Type::i) return fixed_address_attacks(*this, reads_old_block() ? tcost : 1);
  if (tcost > 1) return {cost()};
  // The gain is that of the specification's ranking attack: half the memory, 1.5 times the depth.
  return attacks_along(*this, {.least_share = 0.25, .steepness = 0.1}, [](Saving& saving) {
    saving.depth = saving.computation;
    return std::max(saving.share, 1 / (4.0 / 3 * saving.depth));
  });
}

void Argon2Params::check(const Input& input) const {
  refuse_extras(input, {.data = true, .secret = true});
  if (input.salt.size() >= 8) return;
  throw UsageError(keyed("salt"), std::string(input.salt.begin(), input.salt.end()),
                   fmt::format("{} needs a salt of at least 8 bytes, not {}; 16 is advised",
                               scheme().name, input.salt.size()));
}

Bytes Argon2Params::first_message(const Input& input) const {
  Bytes message;
  // All at once, so that growing leaves no stray copy of the password.
  message.reserve(40 + input.password.size() + input.salt.size() + input.secret.size() +
                  input.data.size());
  for (const std::uint64_t value :
       {lanes, outlen, mcost, tcost, version, static_cast<std::uint64_t>(type)}) {
    append_le32(message, value);
  }
  for (const Bytes* part : {&input.password, &input.salt, &input.secret, &input.data}) {
    append_le32(message, part->size());
    append(message, *part);
  }
  return message;
}

std::uint64_t Argon2Params::mcost_within(const Settings& settings, std::uint64_t bytes) {
  const std::uint64_t unit = 4 * parse_lanes(settings);
  return std::max(std::min(bytes / KiB, max_u32) / unit * unit, 2 * unit);
}

}  // namespace gpubench
