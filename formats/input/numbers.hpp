#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers as spreadsheets and people write them: 1,234.5 or 1.234,5 or 1 234,5, then a unit.
namespace gpubench {

// What is known of a file's decimal mark. It decides only such numbers as 1.234 and 1,234.
enum class DecimalMark : std::uint8_t { unknown, likely_point, point, comma };

// The mark that this cell can only have been written with, if any.
DecimalMark mark_shown_by(std::string_view cell);

struct Amount {
  double number = 0;
  std::string unit{};  // whatever follows the number
};

// Nothing if the cell does not start with a number. Throws a UsageError if it could be either of
// two. `whole` rules out the reading that has a fraction.
std::optional<Amount> read_quantity(std::string_view cell, DecimalMark mark, bool whole);

}  // namespace gpubench
