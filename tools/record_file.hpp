#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "eval/results.hpp"
#include "tools/file_lock.hpp"

namespace gpubench {

// The file of -o. A line is on the disk, whole, when `append` returns, and other processes may
// append to it too.
class RecordFile {
 public:
  // Throws a UsageError if the file cannot be opened, or holds something other than records.
  explicit RecordFile(std::string path);
  ~RecordFile();
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  void append(const std::string& line);
  // Does not wait for the disk with a modelled record, which is quicker to make again.
  void append(const eval::Record& record);
  // At least those that no earlier call returned, whoever wrote them. A pipe or a device has none.
  std::vector<eval::Record> new_records();

  // Locks a name against the other processes that have this file open.
  [[nodiscard]] FileLock lock(const std::string& name, FileLock::Mode mode,
                              const std::function<void()>& on_wait = {}) const;

 private:
  [[nodiscard]] FileLock lock_end() const;
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] std::string read(std::int64_t from, std::int64_t to) const;
  [[nodiscard]] bool is_utf16() const;
  void remove_torn_line();
  void write_all(const std::string& text, bool alone, bool wait_for_disk);
  void append_locked(const std::string& line, const FileLock& end, bool wait_for_disk);

  std::string path_;
  bool is_regular_ = true;
  int descriptor_ = -1;
  std::int64_t read_up_to_ = 0;
  std::vector<eval::Record> unreturned_;
};

}  // namespace gpubench
