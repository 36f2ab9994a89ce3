#include "tools/record_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "core/units.hpp"
#include "eval/input/encoding.hpp"
#include "tools/terminal.hpp"

namespace gpubench {
namespace {

// Far past the end of any file, since some network file systems bar reading a locked byte.
constexpr std::int64_t first_lock = std::int64_t{1} << 60;

// FNV-1a, because builds with other standard libraries must agree on it.
std::int64_t lock_offset(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return first_lock + 1 + static_cast<std::int64_t>(hash >> 4U);
}

// Whether a last line with no newline is the start of one of our records and no more.
bool is_torn(std::string_view line) {
  constexpr std::string_view opening = R"({"schema":1,)";
  // After a power cut, the blocks that were never written read as zeros.
  line = line.substr(0, line.find_last_not_of('\0') + 1);
  if (!line.starts_with(opening)) return opening.starts_with(line);
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') quoted = !quoted;
    if (line[at] == '\\')
      ++at;
    else if (!quoted && line[at] == '{')
      ++depth;
    else if (!quoted && line[at] == '}' && --depth == 0)
      return false;
  }
  return true;
}

}  // namespace

RecordFile::RecordFile(std::string path) : path_(std::move(path)) {
  struct stat facts{};
  is_regular_ = stat(path_.c_str(), &facts) != 0 || S_ISREG(facts.st_mode);
  descriptor_ =
      open(path_.c_str(), (is_regular_ ? O_RDWR : O_WRONLY) | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    throw UsageError("-o", path_,
                     std::generic_category().message(errno) + "; give a file that can be written");
  }
  // A limit on the size of files then fails the write, as a full disk does, and does not kill.
  std::signal(SIGXFSZ, [](int) {});
  if (!is_regular_) return;
  try {
    const FileLock end = lock_end();
    if (!end.held()) {
      say("warning", path_ + " is on a file system with no locks; give each run its own file");
    }
    eval::Results earlier = eval::read_earlier_results(path_);
    for (const std::string& warning : earlier.warnings) say("warning", warning);
    unreturned_ = std::move(earlier.records);
    if (end.held()) remove_torn_line();
    read_up_to_ = size();
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

RecordFile::~RecordFile() { close(descriptor_); }

FileLock RecordFile::lock(const std::string& name, FileLock::Mode mode,
                          const std::function<void()>& on_wait) const {
  return {is_regular_ ? descriptor_ : -1, lock_offset(name), mode, on_wait};
}

FileLock RecordFile::lock_end() const {
  return {is_regular_ ? descriptor_ : -1, first_lock, FileLock::Mode::exclusive};
}

std::int64_t RecordFile::size() const {
  struct stat facts{};
  return is_regular_ && fstat(descriptor_, &facts) == 0 ? facts.st_size : 0;
}

std::string RecordFile::read(std::int64_t from, std::int64_t to) const {
  std::string text(static_cast<std::size_t>(to - from), '\0');
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count =
        pread(descriptor_, &text[done], text.size() - done, from + static_cast<off_t>(done));
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot read " + path_);
    if (count == 0) text.resize(done);
    done += static_cast<std::size_t>(count);
  }
  return text;
}

bool RecordFile::is_utf16() const {
  const std::string start = read(0, std::min<std::int64_t>(size(), eval::telling_bytes));
  return eval::detect_encoding(start) != eval::Encoding::narrow;
}

// Our readers would pass over it, but other tools would not.
void RecordFile::remove_torn_line() {
  constexpr std::int64_t longest_record = 1 << 20;
  const std::int64_t end = size();
  if (end == 0 || read(end - 1, end) == "\n" || is_utf16()) return;
  const std::int64_t from = std::max<std::int64_t>(0, end - longest_record);
  const std::string tail = read(from, end);
  const std::size_t start = tail.find_last_of("\r\n") + 1;
  if ((start != 0 || from == 0) && start < tail.size() && is_torn(tail.substr(start))) {
    std::ignore = ftruncate(descriptor_, from + static_cast<off_t>(start));
  }
}

void RecordFile::write_all(const std::string& text, bool alone, bool wait_for_disk) {
  const std::int64_t before = size();
  bool written = true;
  for (std::size_t done = 0; written && done < text.size();) {
    const ssize_t count = write(descriptor_, &text[done], text.size() - done);
    written = count >= 0 || errno == EINTR;
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  // A network file system may report a full disk only now.
  if (written && (!is_regular_ || !wait_for_disk || fdatasync(descriptor_) == 0 || errno == EINVAL))
    return;
  const int cause = errno;
  // If this fails too, the next run removes the torn line.
  if (alone) std::ignore = ftruncate(descriptor_, before);
  throw std::system_error(cause, std::generic_category(), "cannot write to " + path_);
}

void RecordFile::append(const std::string& line) { append_locked(line, lock_end(), true); }

void RecordFile::append(const eval::Record& record) {
  const FileLock end = lock_end();
  const bool has_read_all = end.held() && read_up_to_ == size();
  append_locked(eval::to_json(record), end, record.source != eval::Source::modelled);
  if (!has_read_all || !is_regular_) return;
  // Reading it back would take longer than modelling it.
  unreturned_.push_back(record);
  read_up_to_ = size();
}

void RecordFile::append_locked(const std::string& line, const FileLock& end, bool wait_for_disk) {
  try {
    if (end.held()) remove_torn_line();
    write_all(eval::bytes_to_append(path_, line), end.held(), wait_for_disk);
  } catch (const std::system_error&) {
    say("unsaved", line);
    throw;
  }
}

std::vector<eval::Record> RecordFile::new_records() {
  eval::Results results{.records = std::exchange(unreturned_, {})};
  const FileLock end = lock_end();
  if (read_up_to_ != size() && is_utf16()) {
    read_up_to_ = size();
    return eval::read_earlier_results(path_).records;
  }
  std::string text = read(std::min(read_up_to_, size()), size());
  text.resize(text.rfind('\n') + 1);
  read_up_to_ += static_cast<std::int64_t>(text.size());
  for (const std::string& line : split(text, '\n')) {
    try {
      if (!trimmed(line).empty()) eval::parse_result_line(line, results);
    } catch (const UsageError& error) {
      say("warning",
          fmt::format("{}: a line that another run added is passed over: {}", path_, error.what()));
    }
  }
  return std::move(results.records);
}

}  // namespace gpubench
