#include "schemes/lyra2/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/mix_cost.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

std::vector<std::string> choices(std::span<const std::string_view> names) {
  return {names.begin(), names.end()};
}

Sponge parse_sponge(const Settings& settings, bool draft) {
  if (!settings.contains("sponge")) return draft ? Sponge::blake2b : Sponge::blamka;
  return static_cast<Sponge>(choice_setting(settings, "sponge", choices(sponge_names)));
}

std::uint64_t parse_blocks(const Settings& settings) {
  return 8 + 2 * choice_setting(settings, "blocks", {"8", "10", "12"});
}

std::uint64_t parse_lanes(const Settings& settings) {
  return count_setting(settings, "threads", 1, max_u32 / 4);
}

std::uint64_t rows_within(std::uint64_t rows, std::uint64_t lanes) {
  rows = std::min(rows, max_u32);
  return lanes == 1 ? std::max<std::uint64_t>(rows, 3)
                    : std::max(rows - rows % (2 * lanes), 4 * lanes);
}

std::uint64_t parse_rows(const Settings& settings, std::uint64_t lanes) {
  const std::uint64_t rows = count_setting(settings, "mcost", lanes == 1 ? 3 : 1, max_u32);
  const std::uint64_t valid = rows_within(rows, lanes);
  if (valid == rows) return rows;
  const std::uint64_t next = valid + 2 * lanes;
  throw UsageError(
      keyed("mcost"), settings.at("mcost"),
      fmt::format("with {} {} it must be a multiple of {} and at least {}; the nearest {}",
                  keyed("threads"), lanes, 2 * lanes, 4 * lanes,
                  valid > rows || next > max_u32 ? fmt::format("is {}", valid)
                                                 : fmt::format("are {} and {}", valid, next)));
}

void check_draft(const Lyra2Params& params, const Settings& settings) {
  const auto require = [&](bool holds, const std::string& key, std::string_view only) {
    if (holds) return;
    throw UsageError(
        keyed(key), settings.at(key),
        fmt::format("{} {} takes only {}", keyed("variant"), settings.at("variant"), only));
  };
  require(params.sponge == Sponge::blake2b, "sponge", "blake2b");
  require(params.blocks == 12, "blocks", "12");
  require(params.rounds == 1, "rounds", "1");
  require(params.lanes == 1, "threads", "1");
}

// Rows moved in one wandering pass when the last-touched rows stay on chip. A row that is drawn
// twice, or that is on chip already, costs nothing more; that matters when there are few rows.
double rows_moved_wandering(const Lyra2Params& params) {
  const double rows = real(params.lane_rows());
  if (params.lanes > 1) return 1 + 2 * (1 - 2 / rows);
  const double drawn = 1 - std::pow(1 - 1 / rows, 2);
  return 2 * rows * drawn * (1 - drawn);
}

Lyra2Shape parse_shape(const Settings& settings) {
  Lyra2Shape shape{};
  shape.variant =
      static_cast<Lyra2Variant>(choice_setting(settings, "variant", choices(variant_names)));
  shape.sponge = parse_sponge(settings, shape.is_draft());
  shape.blocks = parse_blocks(settings);
  shape.rounds = count_setting(settings, "rounds", 1, 12);
  shape.columns = count_setting(settings, "columns", 1, max_u32);
  shape.lanes = parse_lanes(settings);
  shape.rows = parse_rows(settings, shape.lanes);
  shape.tcost = count_setting(settings, "tcost", 1, max_u32);
  shape.outlen = count_setting(settings, "outlen", 1, max_input_bytes);
  return shape;
}

}  // namespace

Lyra2Params::Lyra2Params(const Settings& settings) : Lyra2Shape(parse_shape(settings)) {
  if (is_draft()) check_draft(*this, settings);
  check_matrix_size(*this, settings);
}

void check_matrix_size(const Lyra2Shape& shape, const Settings& settings) {
  if (shape.matrix_bytes() <= max_size_bytes) return;
  throw UsageError(
      keyed("mcost"), settings.at("mcost"),
      fmt::format("the matrix size overflows; with {} {} the most is {}", keyed("columns"),
                  shape.columns, max_size_bytes / shape.row_bytes()));
}

std::vector<Field> fields_of(const Lyra2Shape& shape) {
  return {{"variant", std::string(variant_names[static_cast<std::size_t>(shape.variant)])},
          {"sponge", std::string(sponge_names[static_cast<std::size_t>(shape.sponge)])},
          {"blocks", shape.blocks},
          {"rounds", shape.rounds},
          {"columns", shape.columns},
          {"threads", shape.lanes},
          {"mcost", shape.rows},
          {"tcost", shape.tcost},
          {"outlen", shape.outlen}};
}

Cost Lyra2Params::cost() const {
  const MixCost mix = sponge == Sponge::blake2b ? blake2b_mix : blamka_mix;
  const double layers = real(rounds) * (sponge == Sponge::half_round_blamka ? 1 : 2);

  const double setup_steps = real(rows) * real(columns);
  const double wandering_steps = real(tcost) * setup_steps;
  const double steps = setup_steps + wandering_steps;

  // Each word takes three-input sums, the xor into the state, and one xor for each row written.
  const double setup_word = 2 + 2 + 4;
  const double wandering_word = lanes == 1 ? 4 + 2 + 4 : 2 + 2 + 2;
  // The first three rows of a lane are written once; a later one reads one row and writes two.
  const double setup_rows_moved = 3 * real(rows) - 6 * real(lanes);
  const double wandering_rows_moved = real(tcost) * real(rows) * rows_moved_wandering(*this);
  const double reads = reads_to_choose_among(2 * real(columns), cycles_per_crossing_read);
  // A cell that is known early joins the mix's last xor; one that is read takes a sum and an xor.
  const double setup_chain = setup_steps * layers * mix.chain / real(lanes);
  const double wandering_chain = wandering_steps * (layers * mix.chain + 2) / real(lanes);

  Cost cost{
      .memory_bytes = memory_bytes(),
      .steps = steps,
      .traffic_bytes = (setup_rows_moved + wandering_rows_moved) * real(row_bytes()),
      // Near the end, one row of the sponge's output can be logged in place of writing two.
      .spared_bytes = real(memory_bytes()) / 4,
      .operations = steps * layers * 4 * mix.operations +
                    real(blocks) * (setup_steps * setup_word + wandering_steps * wandering_word),
      .chain_instructions = setup_chain + wandering_chain,
      .chain_reads = reads * wandering_steps / real(lanes),
      .read_cycles = cycles_per_crossing_read,
  };
  // Wandering can start without 7/16 of the rows, and solve for those. It then logs a row a pass,
  // until the log has filled that room. That keeps setup's newer half and every eighth older row;
  // a wider spacing would gain little, and its solves grow without limit.
  constexpr double solved_for = 7.0 / 16;
  const double held_in_wandering = 1 - solved_for * solved_for / 2 / real(tcost);
  cost.occupancy =
      (1 - cycles_per_instruction * setup_chain / cost.chain_cycles()) * held_in_wandering;
  return cost;
}

double Lyra2Params::graph_steps() const { return real(tcost + 1) * real(rows); }

std::uint64_t Lyra2Params::mcost_within(const Settings& settings, std::uint64_t bytes) {
  const std::uint64_t row_bytes =
      count_setting(settings, "columns", 1, max_u32) * parse_blocks(settings) * 8;
  return rows_within(bytes / row_bytes, parse_lanes(settings));
}

}  // namespace gpubench
