
#include "schemes/tigerphs/reference.hpp"
#include "schemes/tigerphs/scheme.hpp"

namespace gpubench::tradeoff {

KnownAttacks tigerphs_attacks() {
  return {.chain_graphs = {{"sliding-reverse",
                            [](std::uint64_t node, std::uint64_t) {
                              return cpu::plain_tiger::sliding_reverse(node);
                            }},
                           {"distance-cubed-requests", cpu::plain_tiger::distance_cubed}}};
}

}  // namespace gpubench::tradeoff
