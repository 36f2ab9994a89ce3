#include "measure/records/files/unread.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) != 0;
}

// Of a scheme other than the default: by its name, or by that of its family, which is the start.
bool speaks_of_scheme(std::string_view text) {
  constexpr std::size_t shortest_family = 6;
  return std::ranges::any_of(words_of(lower_case(text)), [](const std::string& word) {
    return std::any_of(schemes().begin() + 1, schemes().end(), [&](const Scheme& scheme) {
      return word.starts_with(scheme.name) ||
             (word.size() >= shortest_family && scheme.name.starts_with(word));
    });
  });
}

// "unit" or "rate unit", but not "compute units".
bool heads_units(std::string_view heading) {
  std::vector<std::string> words = words_of(heading);
  if (words.empty() || !is_among(words.back(), "unit units")) return false;
  words.pop_back();
  return words.empty() || is_among(column_for(join(words, " ")).key, "memory mcost latency rate");
}

// Other than hashes a second, which a bare rate is taken for.
bool speaks_of_rate_unit(const std::string& text) {
  return std::ranges::any_of(
      split(replaced(replaced(text, ",", " "), ";", " "), ' '),
      [](const std::string& word) { return parse_unit(Dimension::rate, word).value_or(1) != 1; });
}

// The names in "t=3, p=4" and in {"timeCost": 3}.
std::vector<std::string> names_assigned_in(const std::string& text) {
  std::vector<std::string> names = split(replaced(text, "\":", "="), '=');
  names.pop_back();
  for (std::string& name : names) {
    name = trimmed(name);
    name.erase(0, name.find_last_of(" ,;$(\"") + 1);
  }
  return names;
}

}  // namespace

void settle_scheme(TableRow& row) {
  static const auto names = [] {
    std::vector<std::string> all;
    for (const Scheme& scheme : schemes()) all.push_back(squashed(scheme.name));
    return all;
  }();
  for (const TableCell& cell : row.unread()) {
    const std::string name = squashed(cell.text);
    const auto named = std::ranges::find(names, name);
    if (named == names.end() || cell.column.key == "title") continue;
    const Scheme& scheme = schemes()[static_cast<std::size_t>(named - names.begin())];
    const bool agrees = squashed(row.text("scheme")) == name;
    row.read_as("scheme", {cell.column, agrees ? row.text("scheme") : scheme.name});
  }
}

void refuse_other_scheme(const TableRow& row) {
  if (row.has("scheme")) return;
  const auto refuse_if_scheme = [](const TableCell& cell) {
    const std::string& heading = cell.column.heading;
    const bool is_remark = cell.column.key == "notes" && words_of(lower_case(cell.text)).size() > 1;
    const bool heads_schemes =
        is_among(squashed(heading), "type hashtype kdf function method alg mode hashmode") &&
        !is_among(squashed(cell.text), "cpu gpu defender attacker");
    if (is_remark || (!heads_schemes && !speaks_of_scheme(heading + " " + cell.text))) return;
    throw cell.refusal(fmt::format("so the scheme may not be {}; name it under \"scheme\"",
                                   schemes().front().name));
  };
  for (const TableCell& cell : row.unread()) refuse_if_scheme(cell);
  for (const auto& [key, cell] : row.cells()) {
    if (!is_parameter(key)) refuse_if_scheme(cell);
  }
}

void settle_units(TableRow& row) {
  const auto refuse_if_unit = [&](const TableCell& cell) {
    // One letter could be anything.
    if ((quantity_with_unit(cell.text) != nullptr && cell.text.size() > 1) ||
        (cell.column.key == "title" && row.lacks_unit("rate") && speaks_of_rate_unit(cell.text))) {
      throw cell.refusal("which may give a unit; write that after its number or in its heading");
    }
  };
  for (const TableCell& cell : row.unread()) {
    if (heads_units(cell.column.heading)) {
      row.read_as_unit(cell);
    } else {
      refuse_if_unit(cell);
    }
  }
  if (row.has("notes")) refuse_if_unit(row.cells().at("notes"));
}

void refuse_unread_settings(const TableRow& row, const Scheme& scheme, const Settings& given) {
  for (const TableCell& cell : row.unread()) {
    if (cell.column.key == "notes" || cell.column.unit != 0) continue;
    std::vector<std::string> names = names_assigned_in(cell.text);
    if (cell.text.find_first_not_of("0123456789.") == std::string::npos) {
      for (const std::string& word : words_of(cell.column.heading)) {
        if (is_among(word, "time iter iters iteration")) names.emplace_back("tcost");
        if (word.size() > 3) names.push_back(word);
      }
    }
    for (const std::string& name : names) {
      const std::string key = key_in(scheme, known_key(name));
      if (scheme.setting(key) == nullptr || key == "mcost" || given.contains(key)) continue;
      throw cell.refusal(fmt::format("which may give {0}; state that under \"{0}\"", key));
    }
  }
}

}  // namespace gpubench
