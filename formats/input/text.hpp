#pragma once

#include <cstdint>
#include <cstdio>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "formats/input/encoding.hpp"

namespace gpubench {

inline constexpr std::uint64_t max_line_bytes = 16 * MiB;
inline constexpr std::uint64_t max_nesting = 64;
inline constexpr std::size_t most_columns = 16384;  // as many as a spreadsheet has
inline constexpr const char* nesting_complaint = "nested deeper than the limit of 64 levels";

struct Line {
  std::string text{};  // UTF-8, without its ending
  std::uint64_t number = 0;
};

// The lines of a user's file that hold something, whatever their encoding and endings. It reads
// once, from front to back, so a pipe will do. Every fault is a UsageError that names the file.
class TextReader {
 public:
  explicit TextReader(const std::string& path);
  // Reads `bytes` as the content of a file of that name.
  TextReader(std::string_view bytes, const std::string& name);

  std::optional<Line> next();
  // A line that is still to come; null past the end.
  const Line* peek(std::size_t ahead = 0);

  // The first bytes, as they are in the file, from which to tell its format.
  [[nodiscard]] std::string_view opening() const { return opening_; }

  // "FILE:LINE", or "FILE" for line 0.
  [[nodiscard]] std::string where(std::uint64_t line = 0) const;
  [[noreturn]] void fail(std::uint64_t line, std::string_view cause) const;

  // Runs `work`, and puts the place before any complaint that it makes.
  template <class Work>
  auto at(std::uint64_t line, const Work& work) const {
    try {
      return work();
    } catch (const UsageError& error) {
      fail(line, error.what());
    }
  }

  // Sees each line once, when it is first peeked at, even one that is then passed over.
  std::function<void(const Line&)> on_line;
  // A long line then comes in pieces, which have the same number.
  bool cuts_lines = false;

 private:
  void start();
  bool read_chunk();
  bool refill();
  std::optional<Line> read_line();

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
  std::string_view encoding_ = utf8;
  std::string opening_;
  std::string unread_;  // bytes from the file that are in no chunk yet
  std::string chunk_;
  std::size_t used_ = 0;  // of chunk_
  bool after_return_ = false;
  bool after_cut_ = false;
  std::uint64_t lines_ = 0;
  std::deque<Line> peeked_;
};

// Users' text for a message: in quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace gpubench
