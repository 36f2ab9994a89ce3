#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/params.hpp"

// Curves that lie on the attacker's side of every trade-off that `tradeoff` finds, so that a
// ceiling can take those in without a simulation. The constants are fitted, not derived, and
// tests/tradeoff holds them to the simulation.
namespace gpubench {

struct Curve {
  double least_share = 1;
  double steepness = 0;  // computation is 1 + steepness × (free_share ÷ share − 1)^power
  double power = 2;
  double free_share = 1;
};

// The honest cost, then an attack for every 32nd of the memory. `finish` gives each its depth and
// its mean memory, as a multiple of the honest hash's.
template <class Finish>
std::vector<Cost> attacks_along(const Params& params, const Curve& curve, Finish finish) {
  std::vector<Cost> costs{params.cost()};
  for (int part = 31; part >= 32 * curve.least_share; --part) {
    Saving saving{.share = part / 32.0};
    const double shortage = std::max(0.0, curve.free_share / saving.share - 1);
    saving.computation = 1 + curve.steepness * std::pow(shortage, curve.power);
    const double mean_memory = finish(saving);
    saving.occupancy = std::min(1.0, costs.front().occupancy * mean_memory / saving.share);
    costs.push_back(params.cost_with(saving));
  }
  return costs;
}

// With fixed addresses, recomputation can run ahead of the hash and add no depth, and the last
// pass can drop each block after its last use.
inline std::vector<Cost> fixed_address_attacks(const Params& params, std::uint64_t passes) {
  const double t = real(passes);
  const Curve curve = passes == 1 ? Curve{1.0 / 16, 2, 2, 1.0 / 6} : Curve{1.0 / 8, 2 * (t - 1), 3};
  const double without_dead_blocks = passes == 1 ? 0.22 : (t - 1) / (t - 0.5);
  // Past this, recomputations grow too deep to hide.
  const double most_gain = passes == 1 ? 6 : t / (t - 1);
  return attacks_along(params, curve, [&](const Saving& saving) {
    return std::min(without_dead_blocks,
                    std::max(1 / most_gain, 0.75 * saving.share * t / (t - 0.5)));
  });
}

}  // namespace gpubench
