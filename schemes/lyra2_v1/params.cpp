#include "schemes/lyra2_v1/params.hpp"

#include <algorithm>
#include <numeric>

#include "core/mix_cost.hpp"
#include "core/units.hpp"
#include "schemes/lyra2/schedule.hpp"

namespace gpubench {
namespace {

constexpr std::uint64_t cell_words = 12;
constexpr std::uint64_t least_rows = 3;

std::vector<std::string> v1_variant_names() { return {"plain", "re", "rev3"}; }

}  // namespace

Lyra2V1Params::Lyra2V1Params(const Settings& settings)
    : variant(static_cast<Variant>(choice_setting(settings, "variant", v1_variant_names()))),
      shape{.variant = Lyra2Variant::draft_rot128,
            .sponge = Sponge::blake2b,
            .blocks = cell_words,
            .rounds = 1,
            .columns = count_setting(settings, "columns", 1, max_u32),
            .lanes = 1,
            .rows = count_setting(settings, "mcost", least_rows, max_u32),
            .tcost = count_setting(settings, "tcost", 1, max_u32),
            .outlen = count_setting(settings, "outlen", 1, max_input_bytes)} {
  check_matrix_size(shape, settings);
}

std::uint64_t Lyra2V1Params::mcost_within(const Settings& settings, std::uint64_t bytes) {
  const std::uint64_t row_bytes = count_setting(settings, "columns", 1, max_u32) * cell_words * 8;
  return std::clamp<std::uint64_t>(bytes / row_bytes, least_rows, max_u32);
}

std::vector<Field> Lyra2V1Params::fields() const {
  return {{"variant", v1_variant_names().at(static_cast<std::size_t>(variant))},
          {"columns", shape.columns},
          {"mcost", shape.rows},
          {"tcost", shape.tcost},
          {"outlen", shape.outlen}};
}

std::uint64_t Lyra2V1Params::odd_pass_rows() const {
  return shape.rows / std::gcd(shape.rows, shape.rows / 2 - 1);
}

std::uint64_t Lyra2V1Params::wandering_rows() const {
  return (shape.tcost + 1) / 2 * odd_pass_rows() + shape.tcost / 2 * even_pass_rows();
}

Bytes Lyra2V1Params::first_message(const Input& input) const {
  Bytes message = lyra2::first_message(shape, input, 0, 8);
  if (variant != Variant::re) return message;
  // It moves on by eight blocks for each that it absorbs, and past the end finds zeros.
  for (std::size_t at = 64; at < message.size(); ++at) {
    const std::size_t from = at / 64 * 512 + at % 64;
    message[at] = from < message.size() ? message[from] : 0;
  }
  return message;
}

Cost Lyra2V1Params::cost() const {
  const double rows = real(shape.rows);
  const double columns = real(shape.columns);
  const double wandering = real(wandering_rows());
  // Two blocks of input and one of output, less a round for what is constant or unused.
  constexpr double end_rounds = 3 * 12 - 1;
  const double steps = end_rounds + (rows + wandering) * columns;
  // A sum, the xor into the state and one xor out; nothing may ever read the other.
  const double word_operations = 4 * columns + 6 * (rows - 2 + wandering) * columns;
  // The row before stays on chip, and so costs nothing when it is drawn or met again.
  const double moved_wandering = wandering * (1 - 2 / rows);
  const double row_bytes = real(shape.row_bytes());
  return {
      .memory_bytes = memory_bytes(),
      .steps = steps,
      .occupancy = wandering * columns / steps,
      .traffic_bytes = (3 * rows - 6 + 4 * moved_wandering) * row_bytes,
      // An update can be worked out from the rows beside it, and the last ones are never read.
      .spared_bytes = (rows - 2 + moved_wandering + std::min(moved_wandering, rows)) * row_bytes,
      .operations = steps * 8 * blake2b_mix.operations + real(cell_words) * word_operations,
      .chain_instructions = steps * 2 * blake2b_mix.chain,
      .chain_reads = wandering * reads_to_choose_among(rows)};
}

}  // namespace gpubench
