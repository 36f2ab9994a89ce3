// What a guess costs an attacker who rents cards. docs/costs.md has the method.
#pragma once

#include <optional>

#include "measure/ceiling/cards.hpp"

namespace gpubench {

struct Price {
  std::string card;  // a device's id or name, or a card of the catalogue; empty for any other GPU
  double dollars_per_hour;
};
using Prices = std::vector<Price>;

// "model:H100" is "h100".
std::string catalogue_id(const std::string& card);

struct Rent {
  Card card{};
  double dollars_per_hour = 0;
  std::string date{};  // empty for the user's own price
};

struct GuessCost {
  Rent rent{};
  double hashes_per_second = 0;
  bool is_published = false;  // or else the rate is the card's ceiling
  double custom_dollars = 0;  // for one guess, on custom hardware

  [[nodiscard]] double dollars() const { return rent.dollars_per_hour / 3600 / hashes_per_second; }
};

class Rents {
 public:
  Rents() : Rents(built_in_cards(), {}) {}
  // Those of rents.csv, but for any that the user gives.
  Rents(const Catalogue& catalogue, const Prices& given);

  [[nodiscard]] const std::vector<Rent>& all() const { return rents_; }
  // At the ceiling of the cheapest card.
  [[nodiscard]] GuessCost cheapest(const Params& params) const;
  // By the published rates of a scheme that is not modelled, if it has any. With no rounds, it has
  // those that were published.
  [[nodiscard]] std::optional<GuessCost> cheapest(std::string_view legacy_scheme,
                                                  std::uint64_t rounds) const;

 private:
  std::vector<Rent> rents_;
};

}  // namespace gpubench
