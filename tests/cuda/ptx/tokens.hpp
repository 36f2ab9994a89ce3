#pragma once

#include <algorithm>
#include <charconv>

#include "tests/cuda/ptx/program.hpp"

namespace ptx {

// Words, with their dots and colons, and single signs. The end of the text is an empty token.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) { advance(); }

  [[nodiscard]] std::string_view peek() const { return next_; }
  // The line of the token that was last taken.
  [[nodiscard]] unsigned line() const { return line_; }

  std::string_view take() {
    if (next_.empty()) throw Unknown("the text ends early");
    const std::string_view token = next_;
    line_ = next_line_;
    advance();
    return token;
  }
  bool take_if(std::string_view token) { return next_ == token && !take().empty(); }
  void expect(std::string_view token) {
    if (const std::string_view found = take(); found != token) {
      throw Unknown("`" + std::string(found) + "` stands where `" + std::string(token) + "` must");
    }
  }

  [[nodiscard]] bool at_number() const {
    return next_ == "-" || (!next_.empty() && next_[0] >= '0' && next_[0] <= '9');
  }
  Word take_number() {
    const bool negative = take_if("-");
    const std::string_view token = take();
    std::string_view digits = token.substr(0, token.find('U'));
    const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    if (hexadecimal) digits.remove_prefix(2);
    const int base = hexadecimal ? 16 : digits.starts_with('0') ? 8 : 10;
    Word value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc() || end != digits.end()) {
      throw Unknown("unknown number `" + std::string(token) + "`");
    }
    return negative ? -value : value;
  }

 private:
  static bool in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= ':') || (c >= 'A' && c <= 'Z') || c == '.' ||
           c == '%' || c == '_' || c == '$';
  }

  void advance() {
    for (; at_ < text_.size(); ++at_) {
      if (text_.substr(at_, 2) == "//")
        at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
      else if (text_[at_] == '\n')
        ++next_line_;
      else if (text_[at_] > ' ')
        break;
    }
    const std::size_t start = at_;
    while (at_ < text_.size() && in_word(text_[at_])) ++at_;
    if (at_ == start && at_ < text_.size()) ++at_;
    next_ = text_.substr(start, at_ - start);
  }

  std::string_view text_;
  std::string_view next_;
  std::size_t at_ = 0;
  unsigned line_ = 1;
  unsigned next_line_ = 1;
};

}  // namespace ptx
