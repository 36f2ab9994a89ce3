#include "measure/ceiling/ceiling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/mix_cost.hpp"
#include "core/version.hpp"

namespace gpubench {
namespace {

// What the ceiling takes from a card's rating or from its probes, whichever is faster.
struct Speeds {
  double clock_hertz = 0;
  double bytes_per_second = 0;
  double operations_per_second = 0;

  bool operator==(const Speeds&) const = default;
};

Speeds speeds_of(const Card& card, const std::optional<Probes>& probes) {
  const Probes probed = probes.value_or(Probes{});
  const double probed_clock =
      probed.instruction_seconds > 0 ? cycles_per_instruction / probed.instruction_seconds : 0;
  return {.clock_hertz = std::max(card.clock_hertz, probed_clock),
          .bytes_per_second = std::max(card.bytes_per_second, probed.copy_bytes_per_second),
          .operations_per_second =
              std::max(card.compute_units * card.operations_per_cycle * card.clock_hertz,
                       probed.operations_per_second)};
}

// A present card has the memory that it reports, and may be clocked above its rating.
Card present_card(const DeviceInfo& device, const Card* listed) {
  Card card = listed != nullptr ? *listed : Card{};
  const auto raise = [](double& figure, double stated) { figure = std::max(figure, stated); };
  card.memory_bytes = real(device.memory_bytes);
  raise(card.bytes_per_second, device.bytes_per_second);
  raise(card.compute_units, real(device.compute_units));
  raise(card.clock_hertz, device.clock_hertz);
  raise(card.cache_bytes, real(device.cache_bytes));
  raise(card.shared_bytes_per_unit, real(device.shared_bytes_per_unit));
  return card;
}

// The greatest value of a function on [0, 1], by ever finer scans around the best point.
template <class Function>
double greatest(const Function& function) {
  double best_at = 0;
  double best = function(best_at);
  double stride = 1;
  for (int scan = 0; scan < 6; ++scan) {
    const double centre = best_at;
    stride /= 8;
    for (int step = -8; step <= 8; ++step) {
      const double at = std::clamp(centre + step * stride, 0.0, 1.0);
      if (const double value = function(at); value > best) {
        best = value;
        best_at = at;
      }
    }
  }
  return best;
}

// Even a hash that lives on chip must be told which guess to try.
double least_traffic(const Cost& cost) {
  return std::max(cost.traffic_bytes - cost.spared_bytes, 1.0);
}

// Hashes in device memory each cache a share of theirs, and the rest of the chip holds whole
// hashes, which cost no traffic. `on_chip_rate` is the matrices that the chip holds ÷ chain time.
double bandwidth_bound(const Cost& cost, double bytes_per_second, double on_chip_rate) {
  const double traffic = least_traffic(cost);
  const auto [by_square_root, by_cube_root] = cost.caught;
  const double uncached = bytes_per_second / traffic + on_chip_rate / cost.occupancy;
  if (by_square_root + by_cube_root == 0 || on_chip_rate == 0) return uncached;
  return greatest([&](double sixth_root) {
    if (sixth_root == 0) return uncached;
    const double cube_root = sixth_root * sixth_root;
    const double square_root = cube_root * sixth_root;
    const double share = square_root * square_root;
    const double left = traffic - by_square_root * square_root - by_cube_root * cube_root;
    const double rate = 1 / std::max(left / bytes_per_second, share / on_chip_rate);
    return rate + (on_chip_rate - rate * share) / cost.occupancy;
  });
}

// Every store that can hold S-boxes is full of them, and all work at once.
double lookups_bound(const Card& card, const Speeds& speeds, const Lookups& lookups) {
  constexpr double cycles_per_cached_read = 150;
  constexpr double least_transfer_bytes = 32;
  const double unit_cycles = card.compute_units * speeds.clock_hertz;
  // Each of the figures below is in rounds a cycle, for one unit.
  const auto held_in = [&](double bytes, double read_cycles) {
    return bytes / lookups.table_bytes /
           (cycles_per_instruction * lookups.instructions_per_round + read_cycles);
  };
  const double near = held_in(card.shared_bytes_per_unit + card.l1_bytes_per_unit, cycles_per_read);
  const double in_registers = held_in(card.register_bytes_per_unit, cycles_per_read);
  const double far =
      held_in(card.cache_bytes / card.compute_units, cycles_per_cached_read) +
      speeds.bytes_per_second / unit_cycles / least_transfer_bytes / lookups.reads_per_round;
  // A read of registers takes a whole warp's shuffle, and a far one takes a request to the cache.
  // A unit makes one of each a cycle.
  const double singly = 1 / lookups.reads_per_round;
  return (near + std::min(in_registers, singly) + std::min(far, singly)) * unit_cycles /
         lookups.rounds;
}

// All of a ceiling but its basis.
Ceiling bounds_of(const Card& card, const Speeds& speeds, const Cost& cost,
                  std::uint64_t memory_cap) {
  const double matrix = real(cost.memory_bytes);
  const double on_chip =
      card.cache_bytes + card.compute_units * (card.shared_bytes_per_unit + card.l1_bytes_per_unit +
                                               card.register_bytes_per_unit);
  const double memory = std::min(card.memory_bytes + on_chip, real(memory_cap));
  Ceiling ceiling{.keep = cost.keep};
  ceiling.chain_seconds = cost.chain_cycles() / speeds.clock_hertz;
  ceiling.compute = speeds.operations_per_second / cost.operations;
  ceiling.bandwidth =
      bandwidth_bound(cost, speeds.bytes_per_second, on_chip / matrix / ceiling.chain_seconds);
  const double room_for = memory / (matrix * cost.occupancy);
  ceiling.capacity = room_for / ceiling.chain_seconds;

  double with_any_memory = ceiling.compute;
  if (cost.lookups.rounds > 0) {
    ceiling.lookups = lookups_bound(card, speeds, cost.lookups);
    with_any_memory = std::min(with_any_memory, ceiling.lookups);
  }

  ceiling.hashes_per_second = std::min({with_any_memory, ceiling.bandwidth, ceiling.capacity});
  ceiling.limited_by = "bandwidth";
  if (ceiling.hashes_per_second == ceiling.lookups) ceiling.limited_by = "lookups";
  if (ceiling.hashes_per_second == ceiling.compute) ceiling.limited_by = "compute";
  if (ceiling.hashes_per_second == ceiling.capacity) ceiling.limited_by = "capacity";
  const double needed = std::ceil(ceiling.hashes_per_second * ceiling.chain_seconds);
  ceiling.in_flight = static_cast<std::uint64_t>(std::max(1.0, std::min(needed, room_for)));
  const double over_link = card.link_bytes_per_second / least_traffic(cost);
  ceiling.with_host_memory = std::min(with_any_memory, ceiling.hashes_per_second + over_link);
  return ceiling;
}

std::string basis_of(const Card& card, const Speeds& speeds) {
  return (card.id.empty() ? "driver" : "catalogue:" + card.id) +
         (speeds == speeds_of(card, {}) ? "" : "+probes");
}

}  // namespace

BestAttack best_attack(const Card& card, const Params& params, const std::optional<Probes>& probes,
                       std::uint64_t memory_cap) {
  const Speeds speeds = speeds_of(card, probes);
  const std::uint64_t whole = params.memory_bytes();
  const std::vector<Cost> costs = params.attacks();
  const Cost smallest = std::ranges::min(costs, {}, &Cost::memory_bytes);
  std::optional<BestAttack> best;
  double honest_rate = 0;
  double with_host_memory = 0;
  for (const Cost& cost : costs) {
    if (real(cost.memory_bytes) > std::min(card.memory_bytes, real(memory_cap))) continue;
    const Ceiling ceiling = bounds_of(card, speeds, cost, memory_cap);
    const double rate = ceiling.hashes_per_second;
    with_host_memory = std::max(with_host_memory, ceiling.with_host_memory);
    // But for scrypt's, an attack is a point on a curve, and the least of gains is within its
    // error.
    const bool on_curve = cost.keep == 1 && cost.memory_bytes < whole;
    if (cost.memory_bytes == whole) honest_rate = rate;
    if (on_curve && rate <= least_ceiling_gain * honest_rate) continue;
    if (!best || rate > best->ceiling.hashes_per_second) best = {cost, ceiling};
  }
  BestAttack attack =
      best ? *best : BestAttack{smallest, bounds_of(card, speeds, smallest, memory_cap)};
  attack.ceiling.kept_share = real(attack.cost.memory_bytes) / real(whole);
  attack.ceiling.basis = basis_of(card, speeds);
  attack.ceiling.with_host_memory = with_host_memory;
  return attack;
}

Ceiling ceiling_of(const Card& card, const Cost& cost, const std::optional<Probes>& probes,
                   std::uint64_t memory_cap) {
  const Speeds speeds = speeds_of(card, probes);
  Ceiling ceiling = bounds_of(card, speeds, cost, memory_cap);
  ceiling.basis = basis_of(card, speeds);
  return ceiling;
}

std::optional<Card> card_of(const DeviceInfo& device, const Catalogue& catalogue,
                            const std::optional<Probes>& probes) {
  if (device.kind != DeviceKind::gpu) return {};
  Card card = present_card(device, catalogue.match(device));
  const Speeds speeds = speeds_of(card, probes);
  if (std::min({card.memory_bytes, card.compute_units, speeds.clock_hertz, speeds.bytes_per_second,
                speeds.operations_per_second}) <= 0) {
    return {};
  }
  return card;
}

std::optional<Ceiling> ceiling_of(const DeviceInfo& device, const Catalogue& catalogue,
                                  const Params& params, const std::optional<Probes>& probes,
                                  std::uint64_t memory_cap) {
  const std::optional<Card> card = card_of(device, catalogue, probes);
  if (!card) return {};
  return best_attack(*card, params, probes, memory_cap).ceiling;
}

DeviceInfo model_info(const Card& card) {
  return {.id = "model:" + card.id,
          .name = card.name,
          .kind = DeviceKind::gpu,
          .api = "model",
          .memory_bytes = static_cast<std::uint64_t>(card.memory_bytes),
          .compute_units = static_cast<std::uint64_t>(card.compute_units),
          .clock_hertz = card.clock_hertz,
          .bytes_per_second = card.bytes_per_second,
          .cache_bytes = static_cast<std::uint64_t>(card.cache_bytes),
          .shared_bytes_per_unit = static_cast<std::uint64_t>(card.shared_bytes_per_unit)};
}

}  // namespace gpubench
