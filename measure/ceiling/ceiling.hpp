#pragma once

#include <optional>

#include "core/device.hpp"
#include "measure/ceiling/cards.hpp"

// docs/ceilings.md derives the formulas.
namespace gpubench {

// The rate that no code can pass on a card. Each bound is in hashes a second.
struct Ceiling {
  double hashes_per_second = 0;
  std::string limited_by{};  // "compute", "bandwidth", "capacity" or "lookups"
  double compute = 0;
  double bandwidth = 0;
  double capacity = 0;
  double lookups = 0;  // 0 for a hash with no S-boxes
  double chain_seconds = 0;
  std::uint64_t in_flight = 0;  // the fewest hashes at once that can reach it
  std::uint64_t keep = 1;       // of the best attack: one block in so many is stored
  double kept_share = 1;        // of the memory, in the best attack; below 1 where a trade-off pays
  std::string basis{};          // where the card's figures came from
  // What it would be with further hashes in the host's memory, which it leaves out; 0 if unknown.
  double with_host_memory = 0;
};

struct BestAttack {
  Cost cost;
  Ceiling ceiling;
};

// A ceiling that is higher by less is within the error of the sums.
inline constexpr double least_ceiling_gain = 1.01;

// The attack with the greatest ceiling of those that fit, or the smallest if none does.
BestAttack best_attack(const Card& card, const Params& params, const std::optional<Probes>& probes,
                       std::uint64_t memory_cap);

// Probes and a cap on memory are optional; probes can only raise the result.
Ceiling ceiling_of(const Card& card, const Cost& cost, const std::optional<Probes>& probes = {},
                   std::uint64_t memory_cap = unlimited);

// A present device as a card. A CPU is none, nor is a card of which too little is known.
std::optional<Card> card_of(const DeviceInfo& device, const Catalogue& catalogue,
                            const std::optional<Probes>& probes);

// For a device that is present: the greatest over the attacks that fit its memory.
std::optional<Ceiling> ceiling_of(const DeviceInfo& device, const Catalogue& catalogue,
                                  const Params& params, const std::optional<Probes>& probes,
                                  std::uint64_t memory_cap);

// model:CARD as a device.
DeviceInfo model_info(const Card& card);
}  // namespace gpubench
