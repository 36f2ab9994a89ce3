#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpubench {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");
std::string replaced(std::string text, std::string_view old, std::string_view with);
// A heading or a unit without its case, spaces and punctuation: "Rate (kH/s)" is "ratekhpers".
std::string squashed(std::string_view text);

bool is_utf8(std::string_view text);
// Valid UTF-8 with nothing that breaks a line, drives a terminal or turns the writing round.
// Each byte of such a character becomes \xNN.
std::string printable(std::string_view text);
// The columns that printable text takes on a terminal.
std::size_t width_of(std::string_view text);
// Printable, and cut to at most `most` columns, of which `mark` takes the last.
std::string shortened(std::string_view text, std::size_t most, std::string_view mark = "…");
// A device's id. A long one, such as a command, is cut and given a tag of its own.
std::string short_id(std::string_view id);

// "1 record", "2,000 records".
std::string counted(std::size_t count, std::string_view noun);
// "a, b and c", or "a, b and 7 more".
std::string listed(std::vector<std::string> items, std::size_t most);

}  // namespace gpubench
