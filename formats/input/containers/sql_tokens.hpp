#pragma once

#include <optional>

#include "formats/input/containers/containers.hpp"
#include "formats/input/containers/letters.hpp"

namespace gpubench {

// The SQL of PostgreSQL, MySQL and SQLite, whose dumps no library reads as a stream. Comments go
// to the handlers as text that belongs to no field.
class SqlTokens {
 public:
  enum class Kind : std::uint8_t { end, sign, word, quoted_name, string };

  SqlTokens(TextReader& reader, const FieldHandlers& handlers)
      : letters_(reader), handlers_(&handlers) {}

  void advance();
  [[nodiscard]] bool is(char sign) const { return kind == Kind::sign && text.front() == sign; }
  // In either case.
  [[nodiscard]] bool is(std::string_view word) const;
  // For the rows of a COPY, which are no SQL. Nothing at the end of the file.
  std::optional<Line> rest_of_line();
  [[noreturn]] void fail(std::string_view cause) const { letters_.fail(cause); }

  Kind kind = Kind::end;
  std::string text;
  std::uint64_t line = 0;

 private:
  bool comes(std::string_view start);
  void take_until(std::string_view last, std::string_view unclosed);
  bool pass_comment();
  void read_quoted(bool has_escapes);
  bool read_dollar_quoted();
  void read_word();

  Letters letters_;
  const FieldHandlers* handlers_;
  // Only there does a backslash escape a quote. The first sign of a dialect settles it.
  std::optional<bool> is_mysql_;
};

}  // namespace gpubench
