#include "formats/input/containers/sql_tokens.hpp"

#include <cctype>

namespace gpubench {
namespace {

bool is_sql_sign(int letter) {
  return letter == '(' || letter == ')' || letter == ',' || letter == ';' || letter == '=';
}

bool is_sql_quote(int letter) { return letter == '\'' || letter == '"' || letter == '`'; }

}  // namespace

bool SqlTokens::is(std::string_view word) const {
  return kind == Kind::word && std::ranges::equal(text, word, [](unsigned char a, char b) {
           return std::tolower(a) == b;
         });
}

bool SqlTokens::comes(std::string_view start) {
  for (std::size_t at = 0; at < start.size(); ++at) {
    if (letters_.peek(at) != start[at]) return false;
  }
  return true;
}

// With no complaint, the end of the file will do as well.
void SqlTokens::take_until(std::string_view last, std::string_view unclosed) {
  for (text.clear(); !text.ends_with(last); text += letters_.take()) {
    if (letters_.peek() != Letters::end) continue;
    if (unclosed.empty()) return;
    fail(unclosed);
  }
  text.resize(text.size() - last.size());
}

std::optional<Line> SqlTokens::rest_of_line() {
  if (letters_.peek() == Letters::end) return {};
  letters_.start_value();
  line = letters_.line();
  take_until("\n", "");
  return Line{text, line};
}

// A backslash starts a command of psql.
bool SqlTokens::pass_comment() {
  if (comes("/*")) {
    if (!is_mysql_ && (comes("/*!") || comes("/*M!"))) is_mysql_ = true;
    take_until("*/", "the file ends within a comment");
  } else if (comes("--") || comes("# ") || comes("\\")) {
    take_until("\n", "");
  } else {
    return false;
  }
  handlers_->on_value({"", text, line});
  return true;
}

void SqlTokens::read_quoted(bool has_escapes) {
  const char quote = letters_.take();
  kind = quote == '\'' ? Kind::string : Kind::quoted_name;
  for (text.clear(); letters_.peek() != Letters::end;) {
    const char letter = letters_.take();
    const bool is_doubled = letter == quote && letters_.peek() == quote;
    if (letter == quote && !is_doubled) {
      if (std::isalnum(letters_.peek()) == 0) return;
      fail("a quote stands within a string; write it twice");
    }
    if (!is_doubled && (letter != '\\' || !has_escapes || letters_.peek() == Letters::end)) {
      text += letter;
      continue;
    }
    const char escaped = letters_.take();
    text += escaped == 'n' || escaped == 'r' || escaped == 't' ? ' ' : escaped;
  }
  fail("the file ends within a quoted string");
}

// $TAG$...$TAG$
bool SqlTokens::read_dollar_quoted() {
  std::size_t length = 1;
  while (std::isalpha(letters_.peek(length)) != 0 || letters_.peek(length) == '_') ++length;
  if (letters_.peek() != '$' || letters_.peek(length) != '$' || is_mysql_.value_or(false))
    return false;
  std::string tag;
  while (tag.size() <= length) tag += letters_.take();
  take_until(tag, "the file ends within a string that is quoted with $ signs");
  kind = Kind::string;
  return true;
}

void SqlTokens::read_word() {
  kind = Kind::word;
  text = letters_.take();
  for (int next = 0; (next = letters_.peek()) != Letters::end; text += letters_.take()) {
    if (std::isspace(next) != 0 || is_sql_sign(next) || is_sql_quote(next) || comes("--") ||
        comes("/*"))
      break;
  }
  if (!is_mysql_ && (is("pragma") || is("transaction") || is("standard_conforming_strings")))
    is_mysql_ = false;
  if (letters_.peek() != '\'') return;
  if (is("e")) return read_quoted(true);
  if (!is("x")) return;
  read_quoted(false);
  text.insert(0, "0x");
}

void SqlTokens::advance() {
  do {
    letters_.start_value();
    while (std::isspace(letters_.peek()) != 0) letters_.take();
    line = letters_.line();
  } while (pass_comment());
  const int next = letters_.peek();
  if (next == Letters::end) {
    kind = Kind::end;
  } else if (is_sql_sign(next)) {
    kind = Kind::sign;
    text = letters_.take();
  } else if (is_sql_quote(next)) {
    if (!is_mysql_ && next == '`') is_mysql_ = true;
    read_quoted(next != '`' && is_mysql_.value_or(false));
  } else if (!read_dollar_quoted()) {
    read_word();
  }
}

}  // namespace gpubench
