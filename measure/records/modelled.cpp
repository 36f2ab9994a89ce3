#include "measure/records/modelled.hpp"

#include <algorithm>

#include "core/version.hpp"

namespace gpubench {

Record model_record(const Card& card, const ParamsPtr& params, const Options& options) {
  Record record{.params = params,
                .device = model_info(card),
                .source = Source::modelled,
                .options = options,
                .provenance = here_and_now()};
  if (const auto shortcut = params->shortcut()) record.notes.push_back(shortcut->explanation);
  const auto [cost, ceiling] = best_attack(card, *params, {}, options.memory_cap);
  const std::uint64_t bytes_per_hash = cost.memory_bytes;
  const std::uint64_t memory = std::min(record.device.memory_bytes, options.memory_cap);
  if (bytes_per_hash > memory) {
    const bool capped = memory < record.device.memory_bytes;
    record.refuse(Infeasible(capped ? "--device-memory" : card.name, bytes_per_hash, memory));
    return record;
  }
  // Staggered hashes share memory, but each needs its whole matrix in the end.
  const double in_use = real(ceiling.in_flight) * real(bytes_per_hash) * cost.occupancy;
  record.figures = Figures{
      .rate = {.median = ceiling.hashes_per_second},
      .tuning = {.batch = ceiling.in_flight},
      .device_memory_bytes = std::clamp(static_cast<std::uint64_t>(in_use), bytes_per_hash, memory),
      .ceiling = ceiling};
  return record;
}

std::optional<double> todays_ceiling(const Record& record) {
  const bool is_present = record.source != Source::imported && record.device.api != "model";
  const Card* card = is_present ? nullptr : built_in_cards().match_name(record.device);
  const std::uint64_t cap = record.options.memory_cap;
  if (card != nullptr) return best_attack(*card, *record.params, {}, cap).ceiling.hashes_per_second;
  const auto ceiling = ceiling_of(record.device, built_in_cards(), *record.params,
                                  record.figures ? record.figures->probes : std::nullopt, cap);
  return ceiling ? std::optional(ceiling->hashes_per_second) : std::nullopt;
}

std::optional<double> raised_ceiling(const Record& record) {
  // This build's own records may rest on --cards, of which they keep only some figures.
  if (!record.figures || !record.figures->ceiling || record.provenance.commit == commit())
    return {};
  const std::optional<double> today = todays_ceiling(record);
  return today > least_ceiling_gain * record.figures->ceiling->hashes_per_second ? today
                                                                                 : std::nullopt;
}

std::optional<PublishedRate> best_published(const Record& record) {
  if (!record.figures || !record.figures->ceiling) return {};
  if (record.options.memory_cap < record.device.memory_bytes) return {};
  return best_published(record.device, *record.params);
}

}  // namespace gpubench
