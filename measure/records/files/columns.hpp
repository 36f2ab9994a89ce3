#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/scheme.hpp"
#include "core/units.hpp"

// What the headings of plans and imports mean, in a table or as the keys of JSON.
namespace gpubench {

struct Column {
  std::string heading{};  // as written
  std::string key{};      // what it stands for; empty if it is not known
  double unit = 0;        // of a bare number, in bytes, seconds or hashes a second; 0 if none
};

// A column whose numbers have a unit.
struct Quantity {
  std::string key;
  Dimension dimension;
  std::string names;
  std::string example;

  // A rate may leave out "a second", as in 1.7k.
  [[nodiscard]] std::optional<double> unit(std::string_view text) const;
};
const std::vector<Quantity>& quantities();
// Null if the text is no unit.
const Quantity* quantity_with_unit(std::string_view text);

// Case, spaces and punctuation do not matter. Empty if the name is not known.
std::string known_key(std::string_view heading);
// The same where a unit may follow the name.
Column column_for(std::string_view heading);
// Whether the column says something of the hash itself.
bool is_parameter(std::string_view key);
// The scheme's own key for a letter of its paper. Any other key stays as it is.
std::string key_in(const Scheme& scheme, const std::string& key);
// The parameter that a heading names, or is a slip of the fingers away from; empty if none.
std::string parameter_meant_by(std::string_view heading);
// Throws a UsageError if that is so of a heading that is not known.
void refuse_misspelt(const Column& column);

// In lower case: "numThreads (max)" gives "num", "threads" and "max".
std::vector<std::string> words_of(std::string_view text);

}  // namespace gpubench
