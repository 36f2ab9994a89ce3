#include <fmt/core.h>

#include <cctype>
#include <map>

#include "core/text.hpp"
#include "formats/input/containers/sql_tokens.hpp"

namespace gpubench {
namespace {

class SqlDump {
 public:
  SqlDump(TextReader& reader, const FieldHandlers& handlers)
      : token_(reader, handlers), handlers_(handlers) {}

  void read() {
    for (token_.advance(); token_.kind != Kind::end;) {
      if (token_.is("table")) {
        read_definition();
      } else if (token_.is("insert") || token_.is("replace") || token_.is("copy")) {
        read_rows();
      } else {
        pass();
      }
    }
  }

 private:
  using Kind = SqlTokens::Kind;
  using Names = std::vector<std::string>;

  // For any token that is no value of a row.
  void pass() {
    const bool is_named = token_.kind == Kind::string && !word_before_.empty();
    handlers_.on_value({is_named ? word_before_ : std::string(), token_.text, token_.line});
    if (!token_.is('=')) word_before_ = token_.kind == Kind::string ? "" : plain_name();
    token_.advance();
  }

  // Empty unless it is one that a column could have.
  [[nodiscard]] std::string plain_name() const {
    std::string name = lower_case(token_.text);
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    const bool is_plain = token_.kind != Kind::sign && name.size() <= longest_name &&
                          name.find_first_of("${*") == std::string::npos;
    return is_plain ? name : "";
  }

  [[nodiscard]] bool starts_values() const { return token_.is("values") || token_.is("value"); }

  // The last before the columns or the rows, with its schema.
  std::string read_table_name() {
    std::string name;
    for (pass(); token_.kind == Kind::word || token_.kind == Kind::quoted_name; pass()) {
      if (starts_values() || token_.is("from")) break;
      if (name.size() > longest_name || !(name.ends_with('.') || token_.text.starts_with('.')))
        name.clear();
      name += plain_name();
    }
    return name;
  }

  // Calls `on_token` for each token of each item in brackets, which must move past it.
  void read_items(const auto& on_token, const auto& on_item_end) {
    std::uint64_t depth = 0;
    for (token_.advance(); true;) {
      if (token_.kind == Kind::end) token_.fail("the file ends within a statement");
      if (depth == 0 && (token_.is(',') || token_.is(')'))) {
        on_item_end();
        const bool is_last = token_.is(')');
        token_.advance();
        if (is_last) return;
        continue;
      }
      if (token_.is('(') && ++depth > max_nesting) token_.fail(nesting_complaint);
      if (token_.is(')')) --depth;
      on_token();
    }
  }

  // The first word of each item. Those of constraints come after every column, and do no harm.
  Names read_fields(const std::string& table) {
    Names fields;
    bool starts_item = true;
    read_items(
        [&] {
          if (std::exchange(starts_item, false)) fields.push_back(table + "." + plain_name());
          if (fields.size() > most_columns) token_.fail("more than the limit of 16,384 columns");
          pass();
        },
        [&] { starts_item = true; });
    return fields;
  }

  void read_definition() {
    const std::string table = read_table_name();
    if (!token_.is('(')) return;
    Names fields = read_fields(table);
    defined_ += fields.size();
    if (defined_ > most_fields) token_.fail(fields_complaint);
    tables_.try_emplace(table, std::move(fields));
  }

  void read_rows() {
    const std::string table = read_table_name();
    const auto defined = tables_.find(table);
    Names fields = token_.is('(')             ? read_fields(table)
                   : defined != tables_.end() ? defined->second
                                              : Names{};
    const auto add = [&](std::size_t column, std::string_view text, std::uint64_t line) {
      if (column == most_columns) token_.fail("more than the limit of 16,384 columns");
      if (column == fields.size()) fields.push_back(fmt::format("{}.{}", table, column + 1));
      handlers_.on_value({fields[column], text, line});
    };
    // As in OVERRIDING SYSTEM VALUE VALUES.
    while (token_.is("overriding") || token_.is("system") || starts_values()) {
      const bool has_values = starts_values();
      pass();
      if (has_values && token_.is('(')) return read_tuples(add);
    }
    if (!token_.is("from")) return;
    pass();
    if (token_.is("stdin")) read_copied(add);
  }

  // A value is an item's first string, or else its number: whatever else is there only converts it.
  void read_tuples(const auto& add) {
    for (std::size_t width = 0; token_.is('(');) {
      std::size_t column = 0;
      std::optional<Line> value;
      std::string number;
      read_items(
          [&] {
            if (!value && (token_.kind == Kind::string || token_.kind == Kind::quoted_name)) {
              value = {token_.text, token_.line};
              return token_.advance();
            }
            if (!token_.text.empty() && std::isdigit(token_.text.front() & 0x7f) != 0)
              number = token_.text;
            word_before_.clear();
            pass();
          },
          [&] {
            add(column++, value ? value->text : number, value ? value->number : token_.line);
            value.reset();
            number.clear();
          });
      if (width != 0 && column != width) token_.fail("the rows differ in their count of values");
      width = column;
      if (token_.is(',')) token_.advance();
    }
  }

  void read_copied(const auto& add) {
    const std::string options = token_.rest_of_line().value_or(Line{}).text;
    if (trimmed(options) != ";") token_.fail("only a COPY with no options is read");
    while (const std::optional<Line> row = token_.rest_of_line()) {
      if (trimmed(row->text) == "\\.") return token_.advance();
      std::size_t column = 0;
      for (const std::string& cell : split(row->text, '\t'))
        add(column++, replaced(cell, "\\\\", "\\"), row->number);
    }
    token_.fail("the file ends within a COPY, whose last line would be \\.");
  }

  static constexpr std::size_t longest_name = 200;

  SqlTokens token_;
  const FieldHandlers& handlers_;
  std::string word_before_;
  std::map<std::string, Names> tables_;
  std::size_t defined_ = 0;  // their columns
};

}  // namespace

void read_sql_fields(TextReader& reader, const FieldHandlers& handlers) {
  SqlDump(reader, handlers).read();
}

}  // namespace gpubench
