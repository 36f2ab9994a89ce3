#include "commands/report/price.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "commands/report/naming.hpp"
#include "commands/report/tables.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench::report {
namespace {

// A row for a GPU's rate, and another for a measured one's ceiling.
template <typename Cells>
Table priced_table(const Outline& outline, Table head, Cells cells) {
  head.header.insert(head.header.begin(), {"attacker", "source"});
  head.alignment = "ll" + std::string(head.header.size() - 2, 'r');
  return by_entry(outline.rows, head, [&](const ParameterSet& /*set*/, const Entry& entry) {
    std::vector<Row> rows;
    const Record& record = *entry.record;
    const std::optional<double> price = price_of(outline.options.prices, record.device);
    if (!entry.ok() || record.role != Role::attacker || !price) return rows;
    const auto add = [&](Origin origin, double rate) {
      rows.push_back({outline.label(entry.participant),
                      {std::string(name_of(origin)),
                       origin == Origin::measured ? Tone::plain : Tone::neutral}});
      extend(rows.back(), cells(origin, rate, *price));
    };
    add(origin_of(record), entry.rate());
    if (const auto ceiling = entry.ceiling()) add(Origin::modelled, *ceiling);
    return rows;
  });
}

// Five such columns must fit across a page.
std::string brief_dollars(double dollars) {
  return replaced(replaced(replaced(format_dollars(dollars), " million", "M"), " billion", "bn"),
                  " trillion", "tn");
}

bool is_priced_as(const DeviceInfo& device, const std::string& card) {
  const std::string id = catalogue_id(card);
  if (device.kind != DeviceKind::gpu) return false;
  if (id == catalogue_id(device.id) || id == lower_case(device.name)) return true;
  const Card* known = device.api == "model" ? nullptr : built_in_cards().match_name(device);
  return known != nullptr && known->id == id;
}

std::string prices_in_words(const Prices& prices) {
  if (prices.size() == 1 && prices.front().card.empty())
    return fmt::format("Every GPU is priced at {} an hour.",
                       format_dollars(prices.front().dollars_per_hour));
  std::vector<std::string> parts;
  for (const auto& [card, dollars] : prices)
    parts.push_back(
        fmt::format("{} on {}", format_dollars(dollars), card.empty() ? "any other GPU" : card));
  return fmt::format("An hour costs {}.", listed(parts, parts.size()));
}

}  // namespace

std::optional<double> price_of(const Prices& prices, const DeviceInfo& device) {
  std::optional<double> usual;
  for (const auto& [card, dollars] : prices) {
    if (card.empty() && device.kind == DeviceKind::gpu) usual = dollars;
    if (!card.empty() && is_priced_as(device, card)) return dollars;
  }
  return usual;
}

std::optional<Rent> rent_of(const DeviceInfo& device) {
  static const Rents shipped;
  const auto rent = std::ranges::find_if(
      shipped.all(), [&](const Rent& one) { return is_priced_as(device, one.card.id); });
  return rent != shipped.all().end() ? std::optional(*rent) : std::nullopt;
}

void add_modelled_card(const Card& card, std::vector<Record>& records) {
  std::map<std::string, ParamsPtr> lacking;
  std::set<std::string> attacked;
  for (const Record& record : records) {
    lacking.emplace(record.params->describe(), record.params);
    if (is_priced_as(record.device, card.id)) attacked.insert(record.params->describe());
  }
  for (const auto& [key, params] : lacking) {
    if (!attacked.contains(key)) records.push_back(model_record(card, params, {}));
  }
}

void add_priced_cards(const Prices& prices, std::vector<Record>& records) {
  const std::vector<Card>& cards = built_in_cards().cards();
  for (const Price& price : prices) {
    const auto card = std::ranges::find(cards, catalogue_id(price.card), &Card::id);
    if (card != cards.end()) add_modelled_card(*card, records);
    if (price.card.empty() || card != cards.end() ||
        std::ranges::any_of(
            records, [&](const Record& record) { return is_priced_as(record.device, price.card); }))
      continue;
    std::vector<std::string> ids(cards.size());
    std::ranges::transform(cards, ids.begin(), &Card::id);
    throw UsageError(keyed("gpu_price"), price.card,
                     "no GPU in the records has that id or name; the known cards are " + join(ids));
  }
}

std::optional<PricedAttack> cheapest_attack(const ParameterSet& set, const Prices& prices,
                                            Origin origin) {
  std::optional<PricedAttack> cheapest;
  for (const Entry& entry : set.entries) {
    const std::optional<double> price = price_of(prices, entry.record->device);
    if (!entry.ok() || entry.record->role != Role::attacker || !price) continue;
    std::optional<double> rate = origin == Origin::modelled ? entry.ceiling() : std::nullopt;
    // A rate over its ceiling shows that the ceiling is no bound.
    if (rate || origin_of(*entry.record) == origin) rate = std::max(rate.value_or(0), entry.rate());
    if (rate && (!cheapest || *rate / *price > cheapest->rate / cheapest->dollars_per_hour))
      cheapest = {entry.record, *rate, *price};
  }
  return cheapest;
}

Blocks price_tables(const Outline& outline) {
  if (outline.options.prices.empty()) return {};
  std::vector<std::string> searches;
  for (const int exponent : search_exponents) searches.push_back(fmt::format("2^{}", exponent));
  const auto per_search = [&](Origin origin, double rate, double price, auto format) {
    Row row;
    for (const int exponent : search_exponents) {
      row.emplace_back(
          bounded(origin, format(search_of(std::ldexp(1, exponent), rate, price)), true));
    }
    return row;
  };

  Table costs{searches};
  costs.header.insert(costs.header.begin(), "guesses/$");
  costs = priced_table(outline, costs, [&](Origin origin, double rate, double price) {
    Row row{bounded(origin, format_large(guesses_per_dollar(rate, price)))};
    extend(row, per_search(origin, rate, price,
                           [](const SearchCost& search) { return brief_dollars(search.dollars); }));
    return row;
  });
  if (costs.rows.empty())
    return {Paragraph{"No GPU has a rate in these records, so there is nothing to price."}};
  Blocks blocks{Paragraph{prices_in_words(outline.options.prices) +
                          " A search tries every guess; on average a password turns up halfway."}};
  add_table(blocks, "Cost to search", "More cards finish sooner, and cost the same in all.",
            std::move(costs));
  add_table(blocks, "Time to search, on one card", "",
            priced_table(outline, {searches}, [&](Origin origin, double rate, double price) {
              return per_search(origin, rate, price, [](const SearchCost& search) {
                return format_duration(search.seconds);
              });
            }));
  return blocks;
}

}  // namespace gpubench::report
