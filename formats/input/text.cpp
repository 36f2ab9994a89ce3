#include "formats/input/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view complaint;
};

// Files that are given by mistake, where a complaint about line 1 would not help.
constexpr std::array<Signature, 7> not_text{{
    {"PK\3\4", "this is a workbook or a zip archive, not text; save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "this is a workbook, not text; save the sheet as CSV"},
    {"\x1f\x8b", "this is compressed; unpack it with gunzip"},
    {"\x28\xb5\x2f\xfd", "this is compressed; unpack it with unzstd"},
    {"\xfd\x37zXZ", "this is compressed; unpack it with unxz"},
    {"\xff\xfe\0\0"sv, "this is UTF-32; save it as UTF-8"},
    {"\0\0\xfe\xff"sv, "this is UTF-32; save it as UTF-8"},
}};

constexpr std::size_t opening_bytes = 64 * KiB;

// Text that was copied from Markdown has fences, and DOS tools end a file with Ctrl-Z.
bool holds_nothing(std::string_view line) {
  constexpr std::size_t longest_fence = 13;
  if (line.starts_with("```") && line.size() <= longest_fence)
    return line.find_first_not_of("`abcdefghijklmnopqrstuvwxyz ") == std::string::npos;
  return line.find_first_not_of(" \t\f\x1a") == std::string::npos;
}

std::string cannot_read() { return "cannot read it: " + std::generic_category().message(errno); }

}  // namespace

TextReader::TextReader(const std::string& path) : name_(printable(path)) {
  file_.reset(std::fopen(path.c_str(), "rb"));
  if (!file_) fail(0, cannot_read());
  while (unread_.size() < opening_bytes && read_chunk()) {
  }
  start();
}

TextReader::TextReader(std::string_view bytes, const std::string& name)
    : name_(printable(name)), unread_(bytes) {
  start();
}

void TextReader::start() {
  for (const Signature& signature : not_text) {
    if (unread_.starts_with(signature.start)) fail(0, signature.complaint);
  }
  encoding_ = encoding_of(unread_);
  opening_ = unread_.substr(0, opening_bytes);
}

bool TextReader::read_chunk() {
  if (!file_ || std::feof(file_.get()) != 0) return false;
  std::array<char, 16 * KiB> chunk{};
  const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file_.get());
  if (std::ferror(file_.get()) != 0) fail(0, cannot_read());
  unread_.append(chunk.data(), count);
  return count > 0;
}

bool TextReader::refill() {
  while (used_ == chunk_.size()) {
    const bool is_ready = encoding_ == utf8 && is_utf8(unread_);
    chunk_ = is_ready ? std::exchange(unread_, {}) : take_converted(unread_, encoding_);
    used_ = 0;
    if (!chunk_.empty() || read_chunk()) continue;
    // A file that ends within a character must not seem to end before it.
    if (encoding_ != utf8 || std::exchange(unread_, {}).empty()) return false;
    chunk_ = "\ufffd";
  }
  return true;
}

std::optional<Line> TextReader::read_line() {
  if (std::exchange(after_return_, false) && refill() && chunk_[used_] == '\n') ++used_;
  if (!refill()) return {};
  Line line{.number = std::exchange(after_cut_, false) ? lines_ : ++lines_};
  for (bool ended = false; !ended && !after_cut_ && refill();) {
    const std::string_view rest = std::string_view(chunk_).substr(used_);
    const std::string_view to_newline = rest.substr(0, rest.find('\n'));
    const auto end = rest.begin() + std::min(to_newline.find('\r'), to_newline.size());
    line.text.append(rest.begin(), end);
    if (line.text.size() > max_line_bytes) {
      fail(lines_, "the line is longer than the limit of " + format_size(max_line_bytes));
    }
    ended = end != rest.end();
    after_cut_ = cuts_lines && !ended && line.text.size() >= opening_bytes;
    after_return_ = ended && *end == '\r';
    used_ += static_cast<std::size_t>(end - rest.begin()) + (ended ? 1 : 0);
  }
  // Files that were joined have a byte order mark where each began.
  constexpr std::string_view mark = "\xef\xbb\xbf";
  std::size_t marks = 0;
  while (std::string_view(line.text).substr(marks).starts_with(mark)) marks += mark.size();
  line.text.erase(0, marks);
  return line;
}

const Line* TextReader::peek(std::size_t ahead) {
  while (peeked_.size() <= ahead) {
    std::optional<Line> line = read_line();
    if (!line) return nullptr;
    if (on_line) on_line(*line);
    if (!holds_nothing(line->text)) peeked_.push_back(std::move(*line));
  }
  return &peeked_[ahead];
}

std::optional<Line> TextReader::next() {
  if (peek() == nullptr) return {};
  Line line = std::move(peeked_.front());
  peeked_.pop_front();
  return line;
}

std::string TextReader::where(std::uint64_t line) const {
  return line == 0 ? name_ : fmt::format("{}:{}", name_, line);
}

void TextReader::fail(std::uint64_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}: {}", where(line), cause));
}

std::string in_quotes(std::string_view text) {
  return Discretion::holds() ? "[withheld]" : '"' + shortened(text, 63, "...") + '"';
}

}  // namespace gpubench
