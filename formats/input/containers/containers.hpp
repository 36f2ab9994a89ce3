// The files in which databases are exported, as streams of named values. None is held in memory.
// Each reader throws a UsageError that gives the line, and repeats nothing from the file.
#pragma once

#include <functional>
#include <vector>

#include "formats/input/text.hpp"

namespace gpubench {

inline constexpr std::size_t most_fields = 100'000;
inline constexpr const char* fields_complaint = "more than the limit of 100,000 fields";

struct FieldValue {
  std::string_view field;  // empty for text that belongs to none, such as a comment
  std::string_view text;   // empty for a null
  std::uint64_t line = 0;
};

struct FieldHandlers {
  std::function<void(const FieldValue&)> on_value{};
  // Around the members of a JSON object.
  std::function<void(std::string_view key)> on_open = [](std::string_view) {};
  std::function<void(std::uint64_t line)> on_close = [](std::uint64_t) {};
};

struct TableLayout {
  char separator = ',';
  std::uint64_t first_line = 0;  // of the header, or else of the first row
  bool has_header = true;        // or else the fields are named 1, 2 and so on
};
void read_table_fields(TextReader& reader, const TableLayout& layout,
                       const FieldHandlers& handlers);

// A value is named TABLE.COLUMN in an INSERT or a COPY, and elsewhere by the word before it.
void read_sql_fields(TextReader& reader, const FieldHandlers& handlers);

// A value is named by its own key, or by that of its list. An empty list or object is a null.
void read_json_fields(TextReader& reader, const FieldHandlers& handlers);
// For JSON within a value. If the text is none, it returns false and tells of nothing.
bool read_json_fields(std::string_view text, const FieldHandlers& handlers);

void read_ldif_fields(TextReader& reader, const FieldHandlers& handlers);

}  // namespace gpubench
