#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/document/figure.hpp"
#include "measure/ceiling/rents.hpp"
#include "measure/records/join.hpp"

namespace gpubench::report {

// The searches that a report prices, as powers of two.
inline constexpr std::array search_exponents{30, 40, 50, 60};

std::optional<double> price_of(const Prices& prices, const DeviceInfo& device);

// The built-in one, for a card of the catalogue.
std::optional<Rent> rent_of(const DeviceInfo& device);

// Gives each priced card of the catalogue a modelled record for every parameter set at which the
// records lack it. Throws a UsageError for a card that is in neither.
void add_priced_cards(const Prices& prices, std::vector<Record>& records);
// The same for one card.
void add_modelled_card(const Card& card, std::vector<Record>& records);

struct PricedAttack {
  const Record* record;
  double rate;
  double dollars_per_hour;
};
// The priced GPU on which a guess at the set costs least, by rates of that origin. A measured
// card's ceiling counts as modelled.
std::optional<PricedAttack> cheapest_attack(const ParameterSet& set, const Prices& prices,
                                            Origin origin);

// Trying every one of so many guesses, on one card.
struct SearchCost {
  double seconds = 0;
  double dollars = 0;
};

inline SearchCost search_of(double guesses, double rate, double dollars_per_hour) {
  return {.seconds = guesses / rate, .dollars = guesses / rate / 3600 * dollars_per_hour};
}

inline double guesses_per_dollar(double rate, double dollars_per_hour) {
  return rate * 3600 / dollars_per_hour;
}

}  // namespace gpubench::report
