#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/files/answers.hpp"

namespace gpubench {
namespace {

constexpr std::array<std::string_view, 11> keys{"blocks", "columns", "hash",   "klen",
                                                "mcost",  "pass",    "rounds", "salt",
                                                "sponge", "tcost",   "threads"};
constexpr std::uint64_t max_yaml_bytes = 256 * MiB;

// Turns the parser's events into answers. No tree is built, and a value is only text or a list of
// bytes, so neither nesting nor aliases can multiply.
class Handler : public YAML::EventHandler {
 public:
  Handler(const TextReader& reader, Answers& answers) : reader_(reader), answers_(answers) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma, yaml-cpp 0.7 finds empty documents without end.
    if (mark.pos == document_start_) fail(mark, "not YAML: nothing can start with this");
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
    if (!in_answer_) return;
    if (!key_) fail(mark, "a key is missing");
    reader_.fail(key_line_, fmt::format("{} has no value; for empty text, write ''", *key_));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) fail(mark, "an alias may stand only for text or for a hash");
    add(mark, anchors_.at(anchor));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag.ends_with(":binary"))
      fail(mark, "!!binary is not read; give such bytes in hex, in JSON Lines");
    if (anchor != YAML::NullAnchor) anchors_[anchor] = value;
    add(mark, value);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    if (in_answer_ ? hash_ || key_ != "hash" : in_list_) too_deep(mark);
    if (in_answer_) hash_.emplace();
    in_list_ = in_list_ || !in_answer_;
    hash_anchor_ = anchor;
  }

  void OnSequenceEnd() override {
    if (!hash_) {
      in_list_ = false;
      return;
    }
    if (hash_anchor_ != YAML::NullAnchor) anchors_[hash_anchor_] = *hash_;
    values_[*key_] = std::move(*hash_);
    hash_.reset();
    key_.reset();
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    if (in_answer_) too_deep(mark);
    in_answer_ = true;
    first_line_ = line_of(mark);
    values_.clear();
  }

  void OnMapEnd() override {
    in_answer_ = false;
    reader_.at(first_line_, [&] { answers_.add(fields(), first_line_); });
  }

  static std::uint64_t line_of(const YAML::Mark& mark) {
    return static_cast<std::uint64_t>(std::max(mark.line, 0)) + 1;
  }

 private:
  [[noreturn]] void fail(const YAML::Mark& mark, std::string_view cause) const {
    reader_.fail(line_of(mark), cause);
  }

  [[noreturn]] void too_deep(const YAML::Mark& mark) const {
    fail(mark, "nested too deeply: an answer holds only text, and a list of bytes as its hash");
  }

  void add(const YAML::Mark& mark, const std::string& text) {
    if (!in_answer_)
      fail(mark, "expected an answer, with keys such as pass and hash, not " + in_quotes(text));
    if (hash_) {
      // Read as numbers, 10 would be decimal and 1e no number at all.
      if (text.empty() || text.size() > 2) fail(mark, in_quotes(text) + " is not a byte in hex");
      hash_->append(2 - text.size(), '0').append(text);
    } else if (key_) {
      values_[*key_] = text;
      key_.reset();
    } else {
      key_ = lower_case(text);
      key_line_ = line_of(mark);
      if (values_.contains(*key_))
        fail(mark, in_quotes(text) + " is given twice; a line of --- must part two answers");
      if (std::ranges::count(keys, *key_) != 0) return;
      fail(mark, fmt::format("unknown key {}; the keys are {}", in_quotes(text),
                             join({keys.begin(), keys.end()})));
    }
  }

  AnswerFields fields() {
    for (const std::string_view key : keys) {
      // The port has no lanes, and its files need not mention them.
      if (key != "threads" && !values_.contains(key))
        throw UsageError(fmt::format("\"{}\" is missing", key));
    }
    const auto take = [&](const char* key) { return std::move(values_.extract(key).mapped()); };
    AnswerFields answer{
        .input = {.password = to_bytes(take("pass")), .salt = to_bytes(take("salt"))},
        .hash = parse_spaced_hex("hash", take("hash"))};
    values_["outlen"] = take("klen");
    answer.settings = values_;
    return answer;
  }

  const TextReader& reader_;
  Answers& answers_;
  int document_start_ = -1;
  std::map<YAML::anchor_t, std::string> anchors_;
  bool in_list_ = false;
  bool in_answer_ = false;
  std::uint64_t first_line_ = 0;
  Settings values_;
  std::optional<std::string> key_;  // whose value comes next
  std::uint64_t key_line_ = 0;
  std::optional<std::string> hash_;  // the hex so far of an open list
  YAML::anchor_t hash_anchor_ = YAML::NullAnchor;
};

// The library may turn a whole line into tokens, each hundreds of bytes, before it reports any.
void check_tokens(std::string_view line) {
  std::uint64_t depth = 0;
  std::uint64_t tokens = 0;
  const bool is_text = line.starts_with("pass:") || line.starts_with("salt:");
  if (is_text && !trimmed(line.substr(5)).starts_with('[') &&
      !trimmed(line.substr(5)).starts_with('{'))
    return;
  for (const char c : line) {
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (depth > max_nesting) throw UsageError(nesting_complaint);
    if (std::string_view(",[{:&*!").find(c) != std::string_view::npos &&
        ++tokens > max_input_bytes + 64) {
      throw UsageError("a list longer than the limit of 1 MiB for a hash");
    }
  }
}

}  // namespace

bool looks_like_yaml_answer(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" -{"), line.size()));
  const std::size_t colon = line.find(':');
  return colon != std::string_view::npos &&
         std::ranges::count(keys, lower_case(trimmed(line.substr(0, colon)))) != 0;
}

void read_yaml_answers(TextReader& reader, Answers& answers) {
  // With a byte order mark, the library does not guess at another encoding.
  std::string text = "\xef\xbb\xbf";
  std::uint64_t last_line = 1;
  while (const std::optional<Line> line = reader.next()) {
    reader.at(line->number, [&] { check_tokens(line->text); });
    if (text.size() + (line->number - last_line) > max_yaml_bytes) {
      reader.fail(0, "larger than the limit of " + format_size(max_yaml_bytes));
    }
    text.append(line->number - last_line, '\n').append(line->text);
    last_line = line->number;
  }
  // Without a last newline, the library takes an open quote for a closed one.
  std::istringstream stream(std::move(text += '\n'));
  Handler handler(reader, answers);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(handler)) {
    }
  } catch (const YAML::Exception& error) {
    reader.fail(std::min(Handler::line_of(error.mark), last_line),
                "not YAML: " + printable(error.msg.substr(0, 160)));
  }
}

}  // namespace gpubench
