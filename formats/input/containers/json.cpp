#include <cctype>
#include <iterator>
#include <nlohmann/json.hpp>

#include "formats/input/containers/containers.hpp"
#include "formats/input/containers/letters.hpp"

namespace gpubench {
namespace {

// Turns the parser's events into named values. `letters` is null for JSON within a value.
class JsonWalker {
 public:
  JsonWalker(const FieldHandlers& handlers, Letters* letters)
      : handlers_(handlers), letters_(letters) {}

  bool null() { return add(""); }
  bool boolean(bool value) { return add(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return add(text); }
  bool string(const std::string& value) { return add(value); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(const std::string& key) {
    tell("", key);
    keys_.back() = key.empty() ? nameless : key;
    return true;
  }
  bool start_object(std::size_t /*size*/) {
    handlers_.on_open(keys_.back());
    return open();
  }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() {
    handlers_.on_close(line());
    return end_array();
  }
  bool end_array() {
    keys_.pop_back();
    return !is_empty_ || add("");
  }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const nlohmann::json::exception& /*error*/) {
    return false;
  }

  [[nodiscard]] bool is_too_deep() const { return keys_.size() > max_nesting + 1; }

 private:
  static constexpr const char* nameless = "-";

  [[nodiscard]] std::uint64_t line() const { return letters_ != nullptr ? letters_->line() : 0; }
  void tell(std::string_view field, std::string_view text) {
    if (letters_ != nullptr) letters_->start_value();
    is_empty_ = false;
    handlers_.on_value({field, text, line()});
  }
  bool add(std::string_view text) {
    tell(keys_.back(), text);
    return true;
  }
  bool open() {
    keys_.push_back(keys_.back());
    is_empty_ = true;
    return !is_too_deep();
  }

  const FieldHandlers& handlers_;
  Letters* letters_;
  std::vector<std::string> keys_{nameless};
  bool is_empty_ = false;  // the innermost list or object, so far
};

// As the parser takes its input. One with no letters is the end.
struct LetterIterator {
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;
  // NOLINTEND(readability-identifier-naming)

  Letters* letters = nullptr;

  char operator*() const { return static_cast<char>(letters->peek()); }
  LetterIterator& operator++() {
    letters->take();
    return *this;
  }
  bool operator==(const LetterIterator& /*end*/) const { return letters->peek() == Letters::end; }
};

}  // namespace

void read_json_fields(TextReader& reader, const FieldHandlers& handlers) {
  Letters letters(reader);
  JsonWalker walker(handlers, &letters);
  for (int next = 0; (next = letters.peek()) != Letters::end;) {
    if (std::isspace(next) != 0 || next == ',') {
      letters.take();
    } else if ((next != '{' && next != '[') ||
               !nlohmann::json::sax_parse(LetterIterator{&letters}, LetterIterator{}, &walker,
                                          nlohmann::json::input_format_t::json, false)) {
      letters.fail(walker.is_too_deep() ? nesting_complaint
                   : letters.peek() == Letters::end
                       ? "not JSON: it is cut short, or has a comma before its last bracket"
                       : "not JSON: a quote, a comma or a bracket is "
                         "out of place, or other text has got in");
    }
  }
}

bool read_json_fields(std::string_view text, const FieldHandlers& handlers) {
  const FieldHandlers none{[](const FieldValue&) {}};
  JsonWalker trial(none, nullptr);
  JsonWalker walker(handlers, nullptr);
  return text.find('\0') == std::string_view::npos && nlohmann::json::sax_parse(text, &trial) &&
         nlohmann::json::sax_parse(text, &walker);
}

}  // namespace gpubench
