#include "schemes/tigerphs/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/savings.hpp"

namespace gpubench {
namespace {

constexpr std::uint64_t top_level = 30;

std::vector<std::string> part_names() { return {"whole", "client", "server", "update"}; }

std::uint64_t parse_threads(const Settings& settings) {
  return count_setting(settings, "threads", 1, 255);
}

TigerLevel level_of(std::uint64_t m, std::uint64_t threads, std::uint64_t independent_slices) {
  const std::uint64_t words = std::uint64_t{256} << m;
  if (words >= MiB * threads) {
    return {threads, 4 * (words / (16384 * threads)), 4096, independent_slices};
  }
  if (words >= 4096 * threads) {
    return {threads, 256, std::bit_floor(words / (256 * threads)), independent_slices};
  }
  if (words >= 4096) return {words / 4096, 256, 16, independent_slices};
  return {1, words / 16, 16, independent_slices};
}

std::uint64_t parse_from_mcost(const Settings& settings, TigerPart part, std::uint64_t mcost) {
  const bool given = settings.contains("from_mcost");
  if (part != TigerPart::update) {
    if (!given) return 0;
    throw UsageError(keyed("from_mcost"), settings.at("from_mcost"),
                     "only " + keyed("part") + " update takes it");
  }
  if (!given)
    throw UsageError(fmt::format("{} update needs {}, the cost of the stored hash", keyed("part"),
                                 keyed("from_mcost")));
  const std::uint64_t from = count_setting(settings, "from_mcost", 0, top_level - 1);
  if (from < mcost) return from;
  throw UsageError(
      keyed("mcost"), settings.at("mcost"),
      fmt::format("an update must raise the cost above {} {}", keyed("from_mcost"), from));
}

}  // namespace

TigerParams::TigerParams(const Settings& settings)
    : part(static_cast<TigerPart>(choice_setting(settings, "part", part_names()))),
      mcost(count_setting(settings, "mcost", 0, top_level)),
      start_mcost(settings.contains("start_mcost")
                      ? count_setting(settings, "start_mcost", 0, mcost)
                      : mcost),
      from_mcost(parse_from_mcost(settings, part, mcost)),
      tcost(count_setting(settings, "tcost", 0, 30)),
      multiplies(count_setting(settings, "multiplies", 0, 8)),
      threads(parse_threads(settings)),
      outlen(count_setting(settings, "outlen", 1, 255)) {}

std::vector<Field> TigerParams::fields() const {
  std::vector<Field> all{{"start_mcost", start_mcost}, {"mcost", mcost},     {"tcost", tcost},
                         {"multiplies", multiplies},   {"threads", threads}, {"outlen", outlen}};
  if (part != TigerPart::whole)
    all.push_back({"part", part_names()[static_cast<std::size_t>(part)]});
  if (part == TigerPart::update) all.push_back({"from_mcost", from_mcost});
  return all;
}

std::vector<TigerLevel> TigerParams::levels() const {
  std::vector<TigerLevel> all;
  if (part == TigerPart::server) return all;
  for (std::uint64_t m = 0; !continues() && m + 7 <= start_mcost; ++m) {
    all.push_back(level_of(m, threads, 4));
  }
  for (std::uint64_t m = continues() ? from_mcost + 1 : start_mcost; m <= mcost; ++m) {
    all.push_back(level_of(m, threads, 2));
  }
  return all;
}

std::uint64_t TigerParams::memory_bytes() const {
  std::uint64_t most = KiB;
  for (const TigerLevel& level : levels()) most = std::max(most, level.bytes());
  return most;
}

std::uint64_t TigerParams::parallelism() const {
  return part == TigerPart::server ? 1 : level_of(mcost, threads, 2).threads;
}

Cost TigerParams::cost() const {
  // A step mixes eight words (an addition, an xor and a rotation each) beside the multiplications
  // (a product, an xor and an addition each). Both are two deep, since a rotation fuses with the
  // next addition. A BLAKE2s compression is 10 rounds of 8 mixes, two deep, of 12 instructions, 8
  // deep. Two follow each block, but with no multiplications the first is a constant.
  const double step_operations = 8 * 3 + 3 * real(multiplies);
  const double step_chain = 2 * std::max(1.0, real(multiplies));
  const double compressions = multiplies == 0 ? 1 : 2;
  Cost cost{.memory_bytes = memory_bytes()};
  double byte_instructions = 0;
  for (const TigerLevel& level : levels()) {
    const double blocks = real(level.blocks - 1);
    const double bytes = real(level.bytes());
    const double steps = std::ldexp(blocks * real(level.block_words / 8), static_cast<int>(tcost));
    const double chain = steps * step_chain + blocks * compressions * 10 * 2 * 8;
    const double fixed = real(level.independent_slices) / 4;
    // A cache is so many times greater a share of this level than of the largest.
    const double smaller = real(cost.memory_bytes) / bytes;
    cost.steps += real(level.threads) * steps;
    cost.traffic_bytes += 2 * bytes;
    cost.spared_bytes += bytes / 2;
    // Fixed reads lie at about even distances. The others fall in the newest w of n blocks with
    // probability ∛(w/n).
    cost.caught.by_square_root += bytes * std::sqrt(8 * fixed * smaller);
    cost.caught.by_cube_root += bytes * 1.2 * (1 - fixed) * std::cbrt(smaller);
    cost.operations +=
        real(level.threads) * (steps * step_operations + blocks * compressions * 10 * 8 * 12);
    cost.chain_instructions += chain;
    cost.chain_reads += real(level.blocks / 4 * (4 - level.independent_slices));
    byte_instructions += chain * bytes * (1 - fixed * fixed) / 2;
  }
  if (cost.steps > 0) {
    cost.occupancy = byte_instructions / cost.chain_instructions / real(cost.memory_bytes);
  }
  return cost;
}

double TigerParams::remaking_work() const {
  return 8 / (8 + real(multiplies)) / std::exp2(real(tcost));
}

double TigerParams::remaking_time() const {
  return 1 / std::max(1.0, real(multiplies)) / std::exp2(real(tcost));
}

// Solving for a block has no chain at all, and is taken to be half of the steps. The honest hash
// holds 3/4 of its memory while its addresses depend on the data.
std::vector<Cost> TigerParams::attacks() const {
  return attacks_along(*this, {.least_share = 1.0 / 8, .steepness = 0.015, .power = 3},
                       [&](Saving& saving) {
                         const double more_steps = saving.computation - 1;
                         saving.computation = 1 + more_steps * remaking_work();
                         saving.depth = 1 + more_steps * remaking_time() / 2;
                         return std::min(1.0, saving.share * 4 / 3);
                       });
}

double TigerParams::graph_steps() const {
  double steps = 0;
  for (const TigerLevel& level : levels()) steps += real(level.threads * level.blocks);
  return steps;
}

void TigerParams::check(const Input& input) const {
  refuse_extras(input, {.data = !continues()});
  if (!continues() || input.prior.size() == outlen) return;
  throw UsageError(keyed("from_hex"), to_hex(input.prior),
                   fmt::format("it holds {} bytes, but must be as long as {}, {}",
                               input.prior.size(), keyed("outlen"), outlen));
}

Bytes TigerParams::first_message(const Input& input) const {
  Bytes message;
  // All at once, so that growing leaves no stray copy of the password.
  message.reserve(16 + input.password.size() + input.data.size());
  append_be32(message, outlen);
  for (const Bytes* piece : {&input.password, &input.data}) {
    append_be32(message, piece->size());
    append(message, *piece);
  }
  append_be32(message, start_mcost << 24U | tcost << 16U | multiplies << 8U | threads);
  return message;
}

std::uint64_t TigerParams::mcost_within(const Settings& settings, std::uint64_t bytes) {
  const std::uint64_t least =
      settings.contains("start_mcost") ? count_setting(settings, "start_mcost", 0, top_level) : 0;
  std::uint64_t m = top_level;
  while (m > least && level_of(m, parse_threads(settings), 2).bytes() > bytes) --m;
  return m;
}

}  // namespace gpubench
