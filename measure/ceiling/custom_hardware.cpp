#include "measure/ceiling/custom_hardware.hpp"

#include <limits>

#include "core/arithmetic.hpp"

namespace gpubench {
namespace {

constexpr double life_seconds = 3 * 365.25 * 86'400;
constexpr double dollars_per_joule = 0.067 / 3.6e6;
constexpr double seconds_per_instruction = 0.2e-9;
constexpr double instructions_per_read = 5;

constexpr double sram_dollars_per_byte = 0.0637 / MiB;
constexpr double sram_joules_per_byte = 1.25e-12;

constexpr double stack_dollars = 120;
constexpr double stack_bytes = 16.0 * GiB;
constexpr double stack_bytes_per_second = 737.28e9;
constexpr double stack_joules_per_byte = 24e-12;

// From an Antminer S21 XP, each of whose hashes is two compressions.
double dollars_per_operation() {
  return machine_dollars(270e12, 3645, 2882) / (2 * sha256_operations);
}

}  // namespace

double machine_dollars(double hashes_per_second, double watts, double price) {
  return (price / life_seconds + watts * dollars_per_joule) / hashes_per_second;
}

Demand demand_of(const Cost& cost) {
  constexpr double word_bytes = 4;
  return {.operations = cost.operations,
          .traffic_bytes = cost.traffic_bytes - cost.spared_bytes +
                           word_bytes * cost.lookups.rounds * cost.lookups.reads_per_round,
          .held_bytes = real(cost.memory_bytes) * cost.occupancy,
          .chain_instructions = cost.chain_instructions + instructions_per_read * cost.chain_reads};
}

CustomCost custom_cost(const Demand& demand) {
  const double byte_seconds =
      demand.held_bytes * demand.chain_instructions * seconds_per_instruction;
  const double stack_seconds =
      std::max(byte_seconds / stack_bytes, demand.traffic_bytes / stack_bytes_per_second);
  return {.logic = demand.operations * dollars_per_operation(),
          .in_sram = byte_seconds * sram_dollars_per_byte / life_seconds +
                     demand.traffic_bytes * sram_joules_per_byte * dollars_per_joule,
          .in_hbm = stack_seconds * stack_dollars / life_seconds +
                    demand.traffic_bytes * stack_joules_per_byte * dollars_per_joule};
}

double custom_dollars(const Params& params) {
  double least = std::numeric_limits<double>::infinity();
  for (const Cost& attack : params.attacks())
    least = std::min(least, custom_cost(demand_of(attack)).least());
  return least;
}

}  // namespace gpubench
