#include "measure/records/files/table_row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "formats/input/text.hpp"

namespace gpubench {
namespace {

bool is_blank(std::string_view text) {
  static const std::vector<std::string> blanks{"",   "-",   "–",    "—",   "n/a",
                                               "na", "nan", "none", "null"};
  return std::ranges::count(blanks, lower_case(text.substr(0, 5))) != 0;
}

const Quantity* quantity_of(const std::string& key) {
  const auto found = std::ranges::find(quantities(), key, &Quantity::key);
  return found != quantities().end() ? &*found : nullptr;
}

// What follows the number in a cell.
std::string unit_in(std::string_view cell) {
  return read_quantity(cell, DecimalMark::point, false).value_or(Amount{}).unit;
}

// hashcat prints the time of one launch after a speed: "1600 H/s (17.00ms) @ Accel:350".
std::string_view without_batch_time(std::string_view cell) {
  const std::size_t open = cell.find('(');
  const std::size_t close = cell.find("ms)");
  const bool has_time = open < close && close != std::string_view::npos &&
                        cell.find_first_not_of("0123456789. ", open + 1) == close &&
                        (close + 3 == cell.size() || cell.substr(close).starts_with("ms) @"));
  return has_time ? trimmed(cell.substr(0, open)) : cell;
}

}  // namespace

UsageError TableCell::refusal(std::string_view why) const {
  const std::string place = column.key == "title" ? "the title" : in_quotes(column.heading);
  if (Discretion::holds()) return UsageError(fmt::format("a value is not read, {}", why));
  return UsageError(fmt::format("{} holds {}, {}", place, in_quotes(text), why));
}

void TableRow::add(const Column& column, std::string_view text) {
  if (is_blank(text)) {
    blank_keys.insert(column.key);
    return;
  }
  if (column.key == "rate") text = without_batch_time(text);
  const auto [entry, added] = cells_.try_emplace(column.key, TableCell{column, std::string(text)});
  TableCell& cell = entry->second;
  if (added || (cell.text == text && cell.column.unit == column.unit)) return;
  if (column.key == "notes") {
    cell.text.append("; ").append(text);
    return;
  }
  TableRow other(mark_);
  other.add(column, text);
  // pandas writes 12.0 in a column that has gaps.
  if (is_parameter(column.key) && cell.column.unit == column.unit &&
      other.setting(column.key) == setting(column.key))
    return;
  if (quantity_of(column.key) != nullptr) {
    // One size may be given both for people and in bytes.
    if (std::abs(other.amount(column.key) / amount(column.key) - 1) < 0.005) {
      if (column.unit == 1) cell = {column, std::string(text)};
      return;
    }
  }
  throw UsageError(fmt::format("{} is given twice, as {} under {} and as {} under {}; keep one",
                               column.key, in_quotes(cell.text), in_quotes(cell.column.heading),
                               in_quotes(text), in_quotes(column.heading)));
}

void TableRow::add_unread(const Column& column, std::string_view text) {
  if (!is_blank(text)) unread_.push_back({column, std::string(text)});
}

void TableRow::read_as(const std::string& key, const TableCell& cell) {
  add({cell.column.heading, key}, cell.text);
  read_after_all.insert(cell.column.heading);
}

void TableRow::read_as_unit(const TableCell& cell) {
  const auto refuse = [&](std::string_view why) {
    return cell.refusal(fmt::format("{}; write the unit after its number", why));
  };
  const Quantity* const found = quantity_with_unit(cell.text);
  if (found == nullptr) throw refuse("which is no known unit");
  const Quantity& quantity = *found;
  const double unit = *quantity.unit(cell.text);
  if (quantity.key == "memory" && !has("memory") && has("mcost")) {
    auto size = cells_.extract("mcost");
    size.key() = "memory";
    cells_.insert(std::move(size));
  }
  if (!has(quantity.key)) {
    // A plan has no use for a rate or a latency, nor for their units.
    if (lacks_unit("rate")) throw refuse("which is no unit of a rate");
    return;
  }
  TableCell& number = cells_.at(quantity.key);
  const std::string own = unit_in(number.text);
  if (!lacks_unit(quantity.key) && unit != (own.empty() ? number.column.unit : quantity.unit(own)))
    throw refuse(fmt::format("but {} has another", in_quotes(number.column.heading)));
  number.column.unit = unit;
  read_after_all.insert(cell.column.heading);
}

std::string TableRow::heading(const std::string& key) const {
  return has(key) && !Discretion::holds() ? printable(cells_.at(key).column.heading) : key;
}

std::string TableRow::text(const std::string& key) const {
  return has(key) ? cells_.at(key).text : "";
}

std::string TableRow::setting(const std::string& key) const {
  const std::optional<Amount> quantity = number_in(key, true);
  const bool is_whole = quantity && quantity->unit.empty() && quantity->number < 0x1p53 &&
                        quantity->number == std::floor(quantity->number);
  return is_whole ? fmt::format("{:.0f}", quantity->number) : text(key);
}

bool TableRow::lacks_unit(const std::string& key) const {
  return has(key) && cells_.at(key).column.unit == 0 && unit_in(text(key)).empty();
}

std::optional<Amount> TableRow::number_in(const std::string& key, bool whole) const {
  try {
    return read_quantity(text(key), mark_, whole);
  } catch (const UsageError& error) {
    throw UsageError(heading(key) + " " + error.what());
  }
}

double TableRow::amount(const std::string& key) const {
  const Quantity& quantity = *quantity_of(key);
  const auto refuse = [&](std::string_view valid) {
    return UsageError(heading(key), text(key),
                      fmt::format("{}, such as {}", valid, quantity.example));
  };
  const std::string own = unit_in(text(key));
  const double usual = key == "rate" && lacks_unit(key) ? 1 : cells_.at(key).column.unit;
  const std::optional<double> unit = own.empty() ? usual : quantity.unit(own);
  // Bytes are whole, and "1,703" is how this program prints hashes a second.
  const bool whole =
      unit == 1 && (key == "memory" || (key == "rate" && mark_ == DecimalMark::likely_point));
  const std::optional<Amount> number = number_in(key, whole);
  if (!number) throw refuse("must be a number above zero");
  if (!unit) throw refuse("must be one number with a known unit");
  if (*unit == 0) throw refuse("needs a unit, in the cell or in the heading");
  const double value = number->number * *unit;
  if (value < 1e-15 || value > 0x1p60) throw refuse("must be a number from 1e-15 to 1e18");
  return value;
}

}  // namespace gpubench
