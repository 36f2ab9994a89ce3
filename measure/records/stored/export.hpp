// The stored strings in an export of a database: a table, SQL, JSON or LDIF.
#pragma once

#include "measure/records/stored/tally.hpp"

namespace gpubench {

enum class Format : std::uint8_t { table, sql, json, ldif, checked, luks_dump, strings, plan };

struct Layout {
  Format format = Format::plan;
  TableLayout table{};
};

// From the file's opening, which stays unread. `wanted` names the password's fields, if it is
// known.
Layout layout_of(const TextReader& reader, const std::vector<std::string>& wanted);

// The password's fields, for one of the first four formats.
std::vector<Tally::Field> read_export(TextReader& reader, const Layout& layout,
                                      const std::vector<std::string>& wanted);

// In a file of strings. With no blank, it may be a password; and one with a hash counts for that.
bool is_comment(std::string_view line);

}  // namespace gpubench
