#include "measure/records/stored/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"
#include "formats/input/cells.hpp"
#include "measure/records/files/columns.hpp"
#include "measure/records/stored/field_names.hpp"
#include "schemes/luks.hpp"
#include "schemes/stored_parts.hpp"
#include "schemes/stray_hashes.hpp"

namespace gpubench {
namespace {

constexpr std::size_t telling_lines = 50;

// The lines of a file's opening, of which the last may be cut short.
class Opening {
 public:
  Opening(const TextReader& file, const std::vector<std::string>& wanted)
      : file_(&file), lines_(file.opening(), file.where()), wanted_(&wanted) {}

  Layout layout() {
    if (is_json()) return {json_format()};
    if (any_line([](std::string_view line) { return line.starts_with("{\"schema\":"); })) return {};
    if (starts_ldif()) return {Format::ldif};
    if (any_line(starts_sql)) return {Format::sql};
    if (any_line(LuksDump::starts_with)) return {Format::luks_dump};
    const std::optional<TableLayout> table = table_layout();
    if (table && table->has_header) return {Format::table, *table};
    if (is_mostly_strings() && (!table || wanted_->empty())) return {Format::strings};
    return table ? Layout{Format::table, *table} : Layout{};
  }

 private:
  bool any_line(const auto& holds) {
    for (std::size_t ahead = 0; lines_.peek(ahead) != nullptr; ++ahead) {
      if (holds(lines_.peek(ahead)->text)) return true;
    }
    return false;
  }

  bool is_json() {
    std::string start;
    any_line([&](std::string_view line) {
      if (trimmed(line).starts_with("//")) return false;
      start += replaced(replaced(std::string(line.substr(0, 80)), " ", ""), "\t", "");
      return start.size() > 1;
    });
    return start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[\"") ||
           start.starts_with("[[");
  }

  // A plan has parameters among the keys of its first object, and no hash under a password's name.
  Format json_format() {
    bool has_parameter = false;
    bool has_password = !wanted_->empty();
    bool is_checked = false;
    std::size_t depth = 0;
    std::size_t objects = 0;
    const auto on_value = [&](const FieldValue& value) {
      has_password |= names_password(value.field) && holds_long_labelled_hash(value.text);
      if (depth != 1 || objects != 1) return;
      is_checked |= value.field == "type" && value.text == "check";
      // A key is told as text of no field.
      has_parameter |= value.field.empty() &&
                       (value.text == "schema" || is_parameter(column_for(value.text).key));
    };
    try {
      TextReader copy(file_->opening(), "");
      read_json_fields(copy,
                       {on_value, [&](std::string_view) { objects += depth++ == 0 ? 1U : 0U; },
                        [&](std::uint64_t) { --depth; }});
    } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): the opening may end anywhere
    }
    if (is_checked) return Format::checked;
    return has_parameter && !has_password ? Format::plan : Format::json;
  }

  bool starts_ldif() {
    return any_line([](std::string_view line) {
      return (line.starts_with("dn: ") || line.starts_with("dn:: ") || line.starts_with("DN: ")) &&
             !resembles_stored(line);
    });
  }

  static bool starts_sql(std::string_view line) {
    line = trimmed(line);
    return std::ranges::any_of(
               std::array{"create table ", "insert into ", "insert ignore ", "insert [",
                          "replace into ", "alter role ", "alter user ", "create role ",
                          "create user ", "pragma ", "/*!", "-- postgresql database"},
               [&](const char* start) { return stored::take_start(line, start); }) ||
           (line.starts_with("COPY ") && line.ends_with("stdin;"));
  }

  // By a vote, since the title above a plan can look like NAME:STRING. One of a form that is not
  // known counts too, so that the complaint is about that.
  bool is_mostly_strings() {
    std::size_t lines = 0;
    std::size_t strings = 0;
    for (std::size_t ahead = 0; ahead < telling_lines && lines_.peek(ahead) != nullptr; ++ahead) {
      const std::string_view line = trimmed(lines_.peek(ahead)->text);
      if (is_comment(line)) continue;
      ++lines;
      if (line.starts_with('[') || line.find("\":") != std::string_view::npos) continue;
      if (resembles_stored(line) || (line.find_first_of("$:") != std::string_view::npos &&
                                     line.find_first_of(",; \t") == std::string_view::npos))
        ++strings;
    }
    return strings != 0 && 2 * strings >= lines;
  }

  // Those that hold something.
  Cells cells_of(std::size_t ahead, char separator) {
    Cells cells = peek_cells(lines_, separator, ahead).cells;
    std::erase(cells, "");
    return cells;
  }

  static bool is_heading(const std::string& cell) {
    return cell.find_first_of("${@") == std::string::npos && !holds_hash(cell) &&
           !stored::is_digits(cell) && (cell == "#" || !cell.starts_with('#'));
  }

  [[nodiscard]] bool is_wanted(const std::string& cell) const {
    return std::ranges::any_of(*wanted_, [&](const std::string& name) {
      return lower_case(trimmed(name)) == lower_case(with_plain_spaces(cell));
    });
  }

  // Of a table with no header, whose first rows may hold no hash.
  std::uint64_t first_row(char separator) {
    std::size_t ahead = 0;
    while (cells_of(ahead, separator).size() < 2) ++ahead;
    return lines_.peek(ahead)->number;
  }

  // The header is the fullest line of headings before the first hash, so that a title is none.
  std::optional<TableLayout> table_layout() {
    const bool has_labelled = any_line(holds_long_labelled_hash);
    std::optional<TableLayout> header;
    std::size_t most_headings = 1;
    bool is_settled = false;  // or a row with a plain password could take the header's place
    for (std::size_t ahead = 0; ahead < telling_lines && lines_.peek(ahead) != nullptr; ++ahead) {
      const std::uint64_t line = lines_.peek(ahead)->number;
      for (const char separator : {',', ';', '\t', '|'}) {
        const Cells cells = cells_of(ahead, separator);
        const auto any = [&](const auto& holds) { return std::ranges::any_of(cells, holds); };
        if (cells.size() > 1 && any(is_whole_hash))
          return header ? header : TableLayout{separator, first_row(separator), false};
        if (is_settled || !std::ranges::all_of(cells, is_heading)) continue;
        const bool is_named = any([&](const std::string& cell) { return is_wanted(cell); });
        const bool has_password = is_named || (has_labelled && any(names_password));
        if (!has_password &&
            any([](const std::string& cell) { return is_parameter(column_for(cell).key); }))
          return header;
        if (cells.size() <= most_headings || !(is_named || any(names_account_field))) continue;
        most_headings = cells.size();
        header = {separator, line, true};
        is_settled = has_password;
      }
    }
    return header;
  }

  static bool is_whole_hash(const std::string& cell) try {
    const std::optional<Stored> found = read_stored_value(cell);
    return found && found->kind != Stored::Kind::no_hash;
  } catch (const UsageError&) {
    return false;
  }

  const TextReader* file_;
  TextReader lines_;
  const std::vector<std::string>* wanted_;
};

}  // namespace

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#')) return false;
  const bool is_prose = line.find_first_of(" \t") != std::string_view::npos ||
                        line.find_first_not_of("#-=") == std::string_view::npos;
  return is_prose && !holds_hash(line);
}

Layout layout_of(const TextReader& reader, const std::vector<std::string>& wanted) {
  return Opening(reader, wanted).layout();
}

std::vector<Tally::Field> read_export(TextReader& reader, const Layout& layout,
                                      const std::vector<std::string>& wanted) {
  Tally tally(reader);
  const FieldHandlers handlers = tally.handlers();
  if (layout.format == Format::table) read_table_fields(reader, layout.table, handlers);
  if (layout.format == Format::sql) read_sql_fields(reader, handlers);
  if (layout.format == Format::json) read_json_fields(reader, handlers);
  if (layout.format == Format::ldif) read_ldif_fields(reader, handlers);
  std::vector<Tally::Field> fields = tally.choose(wanted, layout.format == Format::json);
  if (layout.format == Format::table && !layout.table.has_header && wanted.empty() &&
      fields.front().unknown.first_line == layout.table.first_line) {
    reader.fail(
        layout.table.first_line,
        fmt::format("this may be a header or a row; give {} with the password's heading, or "
                    "with {} if there is none",
                    keyed("field"), fields.front().name));
  }
  return fields;
}

}  // namespace gpubench
