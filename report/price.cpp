#include "report/price.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "document/format.hpp"
#include "report/naming.hpp"
#include "report/tables.hpp"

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
    if (!entry.ok() || record.role != Role::attacker || record.device.kind != DeviceKind::gpu)
      return rows;
    const auto add = [&](Origin origin, double rate) {
      rows.push_back({outline.label(entry.participant),
                      {std::string(name_of(origin)),
                       origin == Origin::measured ? Tone::plain : Tone::neutral}});
      extend(rows.back(), cells(origin, rate));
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

}  // namespace

Blocks price_tables(const Outline& outline) {
  if (!outline.options.dollars_per_hour) return {};
  const double price = *outline.options.dollars_per_hour;
  std::vector<std::string> searches;
  for (const int exponent : search_exponents) searches.push_back(fmt::format("2^{}", exponent));
  const auto per_search = [&](Origin origin, double rate, auto format) {
    Row row;
    for (const int exponent : search_exponents) {
      row.emplace_back(
          bounded(origin, format(search_of(std::ldexp(1, exponent), rate, price)), true));
    }
    return row;
  };

  Table costs{searches};
  costs.header.insert(costs.header.begin(), "guesses/$");
  costs = priced_table(outline, costs, [&](Origin origin, double rate) {
    Row row{bounded(origin, format_large(guesses_per_dollar(rate, price)))};
    extend(row, per_search(origin, rate,
                           [](const Search& search) { return brief_dollars(search.dollars); }));
    return row;
  });
  if (costs.rows.empty())
    return {Paragraph{"No GPU has a rate in these records, so there is nothing to price."}};
  Blocks blocks{
      Paragraph{fmt::format("Every GPU is priced at {} an hour. A search tries every guess; on "
                            "average a password turns up halfway.",
                            format_dollars(price))}};
  add_table(blocks, "Cost to search", "More cards finish sooner, and cost the same in all.",
            std::move(costs));
  add_table(blocks, "Time to search, on one card", "",
            priced_table(outline, {searches}, [&](Origin origin, double rate) {
              return per_search(origin, rate, [](const Search& search) {
                return format_duration(search.seconds);
              });
            }));
  return blocks;
}

}  // namespace gpubench::report
