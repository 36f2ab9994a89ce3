#include "measure/records/files/record_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/input/encoding.hpp"
#include "measure/records/standing.hpp"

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

// Enough to know a line again after an editor has changed the rest of it.
std::vector<std::string> keys_of(const Results& results) {
  std::vector<std::string> keys;
  for (const Record& record : results.records) {
    keys.push_back(fmt::format("{} {} {} {}", record.params->describe(), name_of(record.role),
                               record.device.id, instant_of(record.provenance)));
  }
  for (const TradeoffRecord& record : results.tradeoffs)
    keys.push_back(
        fmt::format("{} {} {}", subject_key(record), record.keep, instant_of(record.provenance)));
  return keys;
}

}  // namespace

RecordFile::RecordFile(std::string path, Notify notify)
    : path_(std::move(path)), notify_(std::move(notify)) {
  unreturned_ = open_and_read().records;
}

Results RecordFile::open_and_read() {
  struct stat facts{};
  is_regular_ = stat(path_.c_str(), &facts) != 0 || S_ISREG(facts.st_mode);
  std::FILE* file = std::fopen(path_.c_str(), is_regular_ ? "a+e" : "ae");
  if (file == nullptr) {
    throw UsageError(keyed("output"), path_,
                     std::generic_category().message(errno) + "; give a file that can be written");
  }
  descriptor_ = fileno(files_.emplace_back(file, &std::fclose).get());
  if (!is_regular_) return {};
  const FileLock end = lock_end();
  if (!end.held())
    notify_("warning", path_ + " is on a file system with no locks; give each run its own file");
  Results earlier = read_earlier_results(path_);
  for (const std::string& warning : earlier.warnings) notify_("warning", warning);
  if (end.held()) remove_torn_line();
  read_up_to_ = size();
  return earlier;
}

void RecordFile::follow_path() {
  struct stat named{};
  struct stat held{};
  if (!is_regular_ || (stat(path_.c_str(), &named) == 0 && fstat(descriptor_, &held) == 0 &&
                       named.st_dev == held.st_dev && named.st_ino == held.st_ino)) {
    return;
  }
  std::size_t restored = 0;
  std::size_t done = 0;
  try {
    Results found = open_and_read();
    const std::vector<std::string> keys = keys_of(found);
    std::multiset<std::string> present(keys.begin(), keys.end());
    std::ranges::move(found.records, std::back_inserter(unreturned_));
    for (const FileLock end = lock_end(); done < own_lines_.size(); ++done) {
      Results own;
      parse_result_line(own_lines_[done], own);
      if (!present.extract(keys_of(own).at(0)).empty()) continue;
      write_all(bytes_to_append(path_, own_lines_[done]), end.held(), true);
      ++restored;
    }
  } catch (const std::runtime_error&) {
    for (; done < own_lines_.size(); ++done) notify_("unsaved", own_lines_[done]);
    throw;
  }
  notify_("warning",
          fmt::format(
              "{} was replaced or deleted; the run goes on in the file of that name, and has added "
              "the {} of its own that this lacked",
              path_, counted(restored, "record")));
}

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

bool RecordFile::is_utf16() const { return encoding_of(read(0, 4)) != utf8; }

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

void RecordFile::append(const std::string& line) {
  append_locked(line, lock_end(), true);
  follow_path();
}

void RecordFile::append(const Record& record) {
  {
    const FileLock end = lock_end();
    const bool has_read_all = end.held() && read_up_to_ == size();
    append_locked(to_json(record), end, record.source != Source::modelled);
    // Reading it back would take longer than modelling it.
    if (has_read_all && is_regular_) {
      unreturned_.push_back(record);
      read_up_to_ = size();
    }
  }
  follow_path();
}

void RecordFile::append_locked(const std::string& line, const FileLock& end, bool wait_for_disk) {
  try {
    if (end.held()) remove_torn_line();
    write_all(bytes_to_append(path_, line), end.held(), wait_for_disk);
    std::ranges::move(split(line, '\n'), std::back_inserter(own_lines_));
  } catch (const std::system_error&) {
    for (const std::string& one : split(line, '\n')) notify_("unsaved", one);
    throw;
  }
}

std::vector<Record> RecordFile::new_records() {
  follow_path();
  Results results{.records = std::exchange(unreturned_, {})};
  const FileLock end = lock_end();
  if (read_up_to_ != size() && is_utf16()) {
    read_up_to_ = size();
    return read_earlier_results(path_).records;
  }
  std::string text = read(std::min(read_up_to_, size()), size());
  text.resize(text.rfind('\n') + 1);
  read_up_to_ += static_cast<std::int64_t>(text.size());
  for (const std::string& line : split(text, '\n')) {
    try {
      if (!trimmed(line).empty()) parse_result_line(line, results);
    } catch (const UsageError& error) {
      notify_("warning", fmt::format("{}: a line that another run added is passed over: {}", path_,
                                     error.what()));
    }
  }
  return std::move(results.records);
}

}  // namespace gpubench
