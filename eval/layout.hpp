#pragma once

#include <string>
#include <string_view>
#include <vector>

// Plain text for a terminal.
namespace gpubench::eval {

inline constexpr std::size_t page_width = 118;

using Row = std::vector<std::string>;

// `alignment` has an 'l' or an 'r' for each column. In a row with fewer cells than that, the last
// cell runs on over the other columns.
std::string lay_out(const std::vector<Row>& rows, std::string_view alignment);

// A device's id, made printable. A long one, such as a command, is cut and given a tag of its own.
std::string short_id(std::string_view id);

// Breaks the text between words, to follow `indent` columns on every line.
std::string wrap(std::string_view text, std::size_t indent = 0);

}  // namespace gpubench::eval
