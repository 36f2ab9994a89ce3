#include "formats/input/json_stream.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view record_start = "{\"schema\":";

// Builds a value from the parser's events. The library's own builder has no limit on nesting, keeps
// the last of two equal keys in silence, and takes time in the square of an object's size.
class Builder {
 public:
  explicit Builder(std::size_t depth_allowed) : depth_allowed_(depth_allowed) {}

  bool parse(std::string_view text) {
    members_.clear();
    open_.clear();
    fault_at = none;
    // The library would take a zero byte for the end.
    if (!Json::sax_parse(text.begin(), text.end(), this)) return false;
    return text.find('\0') == none || refuse("not JSON: it holds a zero byte");
  }
  [[nodiscard]] const Json& value() const { return members_.front().second; }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool key(std::string& key) {
    key_ = key;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::value_t::array); }

  bool end_array() {
    const std::size_t first = open_.back();
    auto& array = members_[first - 1].second.get_ref<Json::array_t&>();
    array.reserve(members_.size() - first);
    for (auto& member : std::span(members_).subspan(first))
      array.push_back(std::move(member.second));
    return close();
  }

  bool end_object() {
    const std::size_t first = open_.back();
    auto& object = members_[first - 1].second.get_ref<Json::object_t&>();
    object.reserve(members_.size() - first);
    keys_.clear();
    for (auto& [key, value] : std::span(members_).subspan(first)) {
      keys_.emplace_back(object.emplace_back(std::move(key), std::move(value)).first);
    }
    // By length first, which is quicker to compare.
    std::ranges::sort(keys_, {}, [](std::string_view key) { return std::pair(key.size(), key); });
    const auto twice = std::ranges::adjacent_find(keys_);
    return twice == keys_.end() ? close() : refuse(in_quotes(*twice) + " is given twice");
  }

  bool parse_error(std::size_t position, const std::string& token, const Json::exception& error) {
    // The library's message starts with its own code and place, and may quote at length.
    std::string_view message = error.what();
    message = message.substr(0, std::min(message.find("; last read"), message.find(" '" + token)));
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash != none ? dash + 3 : message.find("] ") + 2);
    fault_at = position - 1;
    return refuse("not JSON: " + printable(message));
  }

  std::string fault;
  std::size_t fault_at = none;  // the text's size if it only ends too soon

 private:
  bool add(Json value) {
    members_.emplace_back(std::move(key_), std::move(value));
    key_.clear();
    return true;
  }
  bool open(Json::value_t type) {
    if (open_.size() == depth_allowed_) return refuse(nesting_complaint);
    open_.push_back(members_.size() + 1);
    return add(type);
  }
  bool close() {
    members_.resize(open_.back());
    open_.pop_back();
    return true;
  }
  bool refuse(std::string cause) {
    fault = std::move(cause);
    return false;
  }

  std::size_t depth_allowed_;
  std::vector<std::pair<std::string, Json>> members_;  // of every value that is still open
  std::vector<std::size_t> open_;                      // where the members of each begin
  std::vector<std::string_view> keys_;
  std::string key_;
};

bool opens_too_many(std::string_view text) {
  return text.substr(0, max_nesting) == std::string(max_nesting, '[');
}

// Whatever the order of its keys, and whatever a crash left before it.
bool starts_record(std::string_view text) {
  return "{[\0"sv.find(text.front()) != none && text.find("\"schema\"") != none;
}

// Finds where an object ends, without parsing it.
struct Brackets {
  std::size_t depth = 0;
  bool in_string = false;

  // The length of the part of `text` that belongs to the object.
  std::size_t scan(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      if (c == '"') in_string = !in_string;
      if (in_string) {
        if (c == '\\') ++at;
      } else if (c == '{' || c == '[') {
        ++depth;
      } else if ((c == '}' || c == ']') && --depth == 0) {
        return at + 1;
      }
    }
    return text.size();
  }
};

class Stream {
 public:
  Stream(TextReader& reader, const JsonHandlers& handlers) : reader_(reader), handlers_(handlers) {}

  void read() {
    while (next_line()) {
      if (pass_text()) continue;
      while (!(rest_ = trimmed(rest_)).empty()) read_item();
    }
    if (array_line_ != 0) reader_.fail(array_line_, "not JSON: this [ is never closed");
  }

 private:
  bool next_line() {
    std::optional<Line> line = reader_.next();
    if (!line) return false;
    line_ = std::move(*line);
    rest_ = line_.text;
    tears_ = 0;
    return true;
  }

  // Output that was sent to a file of records lies between them, or over the first ones. It then
  // ends within a record, whose remainder may start with anything.
  bool pass_text() {
    const std::string_view text = trimmed(rest_);
    has_records_ = has_records_ || text.starts_with(record_start);
    const bool is_json = after_text_ ? text == "{" || text == "[" || starts_record(text)
                                     : "{[,\0"sv.find(text.front()) != none;
    after_text_ = !is_json && array_line_ == 0 && handlers_.on_damage &&
                  (has_records_ = has_records_ || holds_record(reader_));
    if (!after_text_) return false;
    handlers_.on_damage(line_.number,
                        text.ends_with('}') || text.find(record_start) != none
                            ? "passed over a record whose beginning is damaged"
                            : "passed over text that is no record; if output was sent to this "
                              "file, it may have replaced some records");
    return true;
  }

  void read_item() {
    const char first = rest_.front();
    if (first == '{') return read_object();
    if (first == '\0' && pass_zeros()) return;
    if (first == (array_line_ == 0 ? '[' : ']')) {
      array_line_ = first == '[' ? line_.number : 0;
    } else if (first != ',') {
      if (first == '[' && opens_too_many(rest_)) reader_.fail(line_.number, nesting_complaint);
      reader_.fail(line_.number, "expected a JSON object, not " + in_quotes(rest_));
    }
    rest_.remove_prefix(1);
  }

  // After an unfinished first line, an object that starts the next is a later record.
  bool goes_on(bool one_line) {
    const Line* next = reader_.peek();
    if (next == nullptr) return false;
    return !one_line || array_line_ != 0 || (next->text[0] != '{' && next->text[0] != '\0');
  }

  void read_object() {
    const std::uint64_t first_line = line_.number;
    Builder& builder = array_line_ == 0 ? alone_ : in_array_;
    // Most lines are one whole object, whose end needs no search.
    if (rest_.size() == line_.text.size() && rest_.ends_with('}') && builder.parse(rest_)) {
      rest_ = {};
      return hand_over(builder.value(), first_line);
    }
    Brackets brackets;
    std::size_t length = brackets.scan(rest_);
    std::string text(rest_.substr(0, length));
    while (brackets.depth > 0 && !brackets.in_string &&
           text.find('\0', text.size() - length) == none && goes_on(line_.number == first_line)) {
      const std::uint64_t before = line_.number;
      next_line();
      length = brackets.scan(rest_);
      if (text.size() + (line_.number - before) + length > max_line_bytes) {
        reader_.fail(first_line,
                     "the object is longer than the limit of " + format_size(max_line_bytes));
      }
      text.append(line_.number - before, '\n').append(rest_.substr(0, length));
    }
    if (!builder.parse(text)) {
      if (line_.number == first_line && pass_torn()) return;
      const std::string_view good =
          std::string_view(text).substr(0, builder.fault_at == none ? 0 : builder.fault_at);
      reader_.fail(first_line + static_cast<std::uint64_t>(std::ranges::count(good, '\n')),
                   builder.fault);
    }
    rest_.remove_prefix(length);
    hand_over(builder.value(), first_line);
  }

  void hand_over(const Json& object, std::uint64_t line) {
    reader_.at(line, [&] {
      try {
        handlers_.on_object(object, line);
      } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw UsageError(printable(message.substr(message.find("] ") + 2, 200)));
      }
    });
  }

  // A record's beginning may be followed by nothing, by zeros, or by a later record.
  bool pass_torn() {
    const std::string_view part =
        rest_.substr(0, std::min(rest_.find('\0'), rest_.find(record_start, 1)));
    Builder builder(max_nesting);
    if (builder.parse(part) || builder.fault_at != part.size()) return false;
    return pass(part.size());
  }

  // A crash can leave zeros in place of whole blocks, and so a record's end with no beginning.
  bool pass_zeros() {
    const std::size_t zeros = std::min(rest_.find_first_not_of('\0'), rest_.size());
    if (rest_.substr(zeros).starts_with('{')) return pass(zeros);
    if (zeros < rest_.size() && !rest_.ends_with('}')) return false;
    return pass(std::min(rest_.find(record_start), rest_.size()));
  }

  bool pass(std::size_t length) {
    // Each try may read the whole line, so they must be few.
    constexpr int most_tears = 16;
    if (!handlers_.on_damage || array_line_ != 0 || tears_ == most_tears) return false;
    if (tears_++ == 0) handlers_.on_damage(line_.number, "passed over a record that was cut short");
    rest_.remove_prefix(length);
    return true;
  }

  TextReader& reader_;
  const JsonHandlers& handlers_;
  Builder alone_{max_nesting};
  Builder in_array_{max_nesting - 1};
  Line line_;
  std::string_view rest_;         // of line_
  std::uint64_t array_line_ = 0;  // where the open array began
  int tears_ = 0;                 // in this line
  bool has_records_ = false;
  bool after_text_ = false;
};

}  // namespace

bool holds_record(TextReader& reader) {
  constexpr std::uint64_t farthest = 64 * MiB;
  for (std::uint64_t ahead = 0, bytes = 0; bytes < farthest; ++ahead) {
    const Line* line = reader.peek(ahead);
    if (line == nullptr) break;
    if (line->text.starts_with(record_start)) return true;
    bytes += sizeof(Line) + line->text.size();
  }
  return false;
}

bool holds_json(TextReader& reader) {
  if (reader.peek() == nullptr) return false;
  const std::string_view first = trimmed(reader.peek()->text);
  if (first.starts_with('{') || first.starts_with('\0') || first == "[") return true;
  // A table's title may start with a bracket too.
  if (first.starts_with('[') && first.find_first_of("{[]", 1) == first.find_first_not_of(" \t", 1))
    return true;
  // Then the first line is at fault, and the JSON reader says so best.
  const std::string_view second = reader.peek(1) != nullptr ? trimmed(reader.peek(1)->text) : "";
  return second == "[" || second == "{" || second.starts_with("{\"") || second.starts_with("[{") ||
         holds_record(reader);
}

void read_json_objects(TextReader& reader, const JsonHandlers& handlers) {
  Stream(reader, handlers).read();
}

// Drivers and file names can hold bytes that are not UTF-8; they must not cost a result.
std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpubench
