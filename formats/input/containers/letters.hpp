#pragma once

#include <algorithm>
#include <utility>

#include "formats/input/text.hpp"

namespace gpubench {

// A file letter by letter, for formats that may put a whole database on one line.
class Letters {
 public:
  static constexpr int end = -1;

  explicit Letters(TextReader& reader) : reader_(&reader) { reader.cuts_lines = true; }

  int peek(std::size_t ahead = 0) {
    while (at_ + ahead >= text_.size()) {
      if (!refill()) return end;
    }
    return static_cast<unsigned char>(text_[at_ + ahead]);
  }
  // Of one that `peek` has seen.
  char take() {
    if (text_[at_] == '\n') ++line_;
    return text_[at_++];
  }
  // The limit on a line's length holds from one call to the next.
  void start_value() { value_bytes_ = 0; }

  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const {
    reader_->fail(std::min(line_, lines_read_), cause);
  }

 private:
  bool refill() {
    text_.erase(0, std::exchange(at_, 0));
    const Line* next = reader_->peek();
    if (next == nullptr) return false;
    const std::size_t before = text_.size();
    if (next->number > lines_read_) {
      ++lines_read_;
      text_ += '\n';
    } else {
      text_ += next->text;
      reader_->next();
    }
    value_bytes_ += text_.size() - before;
    if (value_bytes_ > max_line_bytes) fail("a value is longer than the limit of 16 MiB");
    return true;
  }

  TextReader* reader_;
  std::string text_;
  std::size_t at_ = 0;
  std::uint64_t line_ = 1;
  std::uint64_t lines_read_ = 1;
  std::uint64_t value_bytes_ = 0;
};

}  // namespace gpubench
