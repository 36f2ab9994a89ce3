#include "measure/ceiling/rents.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/ceiling/custom_hardware.hpp"
#include "measure/ceiling/embedded.hpp"
#include "measure/ceiling/published.hpp"

namespace gpubench {

std::string catalogue_id(const std::string& card) {
  const std::string id = lower_case(card);
  return id.starts_with("model:") ? id.substr(id.find(':') + 1) : id;
}

Rents::Rents(const Catalogue& catalogue, const Prices& given) {
  static const std::vector<Settings> shipped = ceiling::embedded_rows("rents.csv");
  for (const Card& card : catalogue.cards()) {
    auto own = std::ranges::find(given, card.id,
                                 [](const Price& price) { return catalogue_id(price.card); });
    if (own == given.end()) own = std::ranges::find(given, "", &Price::card);
    const auto row =
        std::ranges::find(shipped, card.id, [](const Settings& one) { return one.at("card"); });
    if (own != given.end()) {
      rents_.push_back({card, own->dollars_per_hour});
    } else if (row != shipped.end()) {
      rents_.push_back({card, std::stod(row->at("dollars_per_hour")), row->at("date")});
    }
  }
}

GuessCost Rents::cheapest(const Params& params) const {
  // A card that cannot hold one hash counts only if none can.
  std::vector<std::pair<bool, GuessCost>> costs;
  for (const Rent& rent : rents_) {
    const BestAttack attack = best_attack(rent.card, params, {}, unlimited);
    costs.emplace_back(real(attack.cost.memory_bytes) > rent.card.memory_bytes,
                       GuessCost{rent, attack.ceiling.hashes_per_second});
  }
  GuessCost least = std::ranges::min(costs, {}, [](const auto& cost) {
                      return std::pair(cost.first, cost.second.dollars());
                    }).second;
  least.custom_dollars = custom_dollars(params);
  return least;
}

std::optional<GuessCost> Rents::cheapest(std::string_view legacy_scheme,
                                         std::uint64_t rounds) const {
  std::optional<GuessCost> least;
  for (const Rent& rent : rents_) {
    const auto rate = legacy_rate(rent.card.id, legacy_scheme, rounds);
    const auto yardstick = legacy_rate(rent.card.id, "sha256", 0);
    if (!rate || !yardstick) continue;
    // Its operations are not counted here, so they are scaled from SHA-256's on the same card.
    const double operations =
        sha256_operations * yardstick->hashes_per_second / rate->hashes_per_second;
    const GuessCost cost{rent, rate->hashes_per_second, true, custom_cost({operations}).least()};
    if (!least || cost.dollars() < least->dollars()) least = cost;
  }
  return least;
}

}  // namespace gpubench
