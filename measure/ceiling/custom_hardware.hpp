// What a hash would cost on chips made for it: an order of magnitude, and no bound. docs/costs.md
// has the formulas, the constants' sources and the limits.
#pragma once

#include <algorithm>

#include "core/params.hpp"

namespace gpubench {

// What the hardware must do for one hash.
struct Demand {
  double operations = 0;
  double traffic_bytes = 0;
  double held_bytes = 0;          // on average
  double chain_instructions = 0;  // a read counts as five
};
Demand demand_of(const Cost& cost);

// Dollars a hash.
struct CustomCost {
  double logic = 0;
  double in_sram = 0;
  double in_hbm = 0;

  [[nodiscard]] double least() const { return logic + std::min(in_sram, in_hbm); }
};
CustomCost custom_cost(const Demand& demand);
// By the cheapest attack that is known.
double custom_dollars(const Params& params);

// Dollars a hash on a real machine, over its life.
double machine_dollars(double hashes_per_second, double watts, double price);

inline constexpr double sha256_operations = 1206;

}  // namespace gpubench
