#include "schemes/tigerphs/params.hpp"
#include "schemes/tigerphs/reference.hpp"
#include "schemes/tigerphs/scheme.hpp"

namespace gpubench::tradeoff {
namespace {

// Each word of a block is rotl((the word eight before + previous) ^ referenced), which gives either
// operand from the other, for all the words at once. Where addresses depend on the data, only parts
// of the previous block are read, and a log says which.
Algebras algebras(const Params& params) {
  const auto& p = dynamic_cast<const TigerParams&>(params);
  const Effort forward{p.remaking_work(), p.remaking_time()};
  const std::uint64_t chunks = p.levels().back().block_words / 16;
  return [=](std::size_t reads, bool has_fixed_addresses) -> Algebra {
    if (reads == 0) return {};
    return {.solvable = has_fixed_addresses ? 0b11U : 0b10U,
            .log_bytes = has_fixed_addresses ? 0 : chunks,
            .forward = forward,
            .backward = {forward.work, 0}};
  };
}

}  // namespace

KnownAttacks tigerphs_attacks() {
  return {.algebras = algebras,
          .simulated_mcost = 16,
          .chain_graphs = {{"sliding-reverse",
                            [](std::uint64_t node, std::uint64_t) {
                              return cpu::plain_tiger::sliding_reverse(node);
                            }},
                           {"distance-cubed-requests", cpu::plain_tiger::distance_cubed}}};
}

}  // namespace gpubench::tradeoff
