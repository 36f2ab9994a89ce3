#include "lib/params.hpp"

#include <algorithm>
#include <span>

#include "core/arithmetic.hpp"
#include "core/bytes.hpp"
#include "core/units.hpp"

namespace gpubench::lib {
namespace {

static_assert(LYRA2_MAX_LENGTH == max_input_bytes);
static_assert(LYRA2_SPONGE_BLAKE2B == static_cast<int>(Sponge::blake2b) &&
              LYRA2_SPONGE_BLAMKA == static_cast<int>(Sponge::blamka) &&
              LYRA2_SPONGE_HALF_ROUND_BLAMKA == static_cast<int>(Sponge::half_round_blamka));
static_assert(LYRA2_VARIANT_V3 == static_cast<int>(Lyra2Variant::v3) &&
              LYRA2_VARIANT_V2_5_ROT128 == static_cast<int>(Lyra2Variant::draft_rot128) &&
              LYRA2_VARIANT_V2_5_ROT256 == static_cast<int>(Lyra2Variant::draft_rot256));

// A caller built for a later version is served as long as it uses none of the later fields.
bool has_known_size(const lyra2_params& params) {
  constexpr std::size_t most_ever = 256;
  if (params.size < sizeof params || params.size > most_ever) return false;
  const std::span bytes(reinterpret_cast<const unsigned char*>(&params), params.size);
  return std::ranges::all_of(bytes.subspan(sizeof params), [](auto byte) { return byte == 0; });
}

bool has_valid_rows(const lyra2_params& params) {
  if (params.threads == 1) return params.mcost >= 3;
  return params.mcost >= 4 * params.threads && params.mcost % (2 * params.threads) == 0;
}

std::uint64_t unchecked_bytes(const lyra2_params& params) {
  return saturating_product(params.mcost, std::uint64_t{params.columns} * params.blocks * 8);
}

}  // namespace

lyra2_status check(const lyra2_params* params) {
  if (params == nullptr) return LYRA2_ERROR_NULL;
  const lyra2_params& p = *params;
  if (!has_known_size(p)) return LYRA2_ERROR_PARAMS_SIZE;
  if (p.variant > LYRA2_VARIANT_V2_5_ROT256) return LYRA2_ERROR_VARIANT;
  if (p.sponge > LYRA2_SPONGE_HALF_ROUND_BLAMKA) return LYRA2_ERROR_SPONGE;
  if (p.blocks != 8 && p.blocks != 10 && p.blocks != 12) return LYRA2_ERROR_BLOCKS;
  if (p.rounds < 1 || p.rounds > 12) return LYRA2_ERROR_ROUNDS;
  if (p.columns < 1) return LYRA2_ERROR_COLUMNS;
  if (p.threads < 1 || p.threads > max_u32 / 4) return LYRA2_ERROR_THREADS;
  if (!has_valid_rows(p)) return LYRA2_ERROR_MCOST;
  if (p.tcost < 1) return LYRA2_ERROR_TCOST;
  if (p.variant != LYRA2_VARIANT_V3 &&
      (p.sponge != LYRA2_SPONGE_BLAKE2B || p.blocks != 12 || p.rounds != 1 || p.threads != 1)) {
    return LYRA2_ERROR_DRAFT;
  }
  if (unchecked_bytes(p) > std::min<std::uint64_t>(max_size_bytes, PTRDIFF_MAX)) {
    return LYRA2_ERROR_MEMORY;
  }
  return LYRA2_OK;
}

lyra2_params params_of(const Lyra2Shape& shape) {
  const auto narrow = [](auto value) { return static_cast<std::uint32_t>(value); };
  return {.size = sizeof(lyra2_params),
          .variant = narrow(shape.variant),
          .sponge = narrow(shape.sponge),
          .blocks = narrow(shape.blocks),
          .rounds = narrow(shape.rounds),
          .columns = narrow(shape.columns),
          .threads = narrow(shape.lanes),
          .mcost = narrow(shape.rows),
          .tcost = narrow(shape.tcost)};
}

lyra2_limits demands_of(const lyra2_params& params) {
  // However short a row is, a pass must find it, wait for memory and meet the other lanes.
  constexpr std::uint64_t least_columns = 64;
  const std::uint64_t passes = (std::uint64_t{params.tcost} + 1) * params.mcost;
  const std::uint64_t columns = std::max<std::uint64_t>(params.columns, least_columns);
  return {.memory_bytes = unchecked_bytes(params),
          .work = saturating_product(passes, columns * params.rounds),
          .threads = params.threads};
}

lyra2_status check(const lyra2_params& params, const lyra2_limits& limits) {
  const lyra2_limits demands = demands_of(params);
  if (demands.memory_bytes > limits.memory_bytes) return LYRA2_ERROR_MEMORY_LIMIT;
  if (demands.work > limits.work) return LYRA2_ERROR_WORK_LIMIT;
  if (demands.threads > limits.threads) return LYRA2_ERROR_THREADS_LIMIT;
  return LYRA2_OK;
}

Lyra2Shape shape_of(const lyra2_params& params, std::size_t hash_bytes) {
  return {.variant = static_cast<Lyra2Variant>(params.variant),
          .sponge = static_cast<Sponge>(params.sponge),
          .blocks = params.blocks,
          .rounds = params.rounds,
          .columns = params.columns,
          .lanes = params.threads,
          .rows = params.mcost,
          .tcost = params.tcost,
          .outlen = hash_bytes};
}

std::size_t matrix_bytes(const lyra2_params& params) {
  return static_cast<std::size_t>(unchecked_bytes(params));
}

}  // namespace gpubench::lib
