#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "measure/records/files/file_lock.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench {

// Told of a "note", a "warning", or a line that is "unsaved".
using Notify = std::function<void(std::string_view kind, std::string_view message)>;

// The file of -o. A line is on the disk, whole, when `append` returns, and other processes may
// append to it too. If it is replaced or deleted, the file of that name gets the lines that it
// lacks.
class RecordFile {
 public:
  // Throws a UsageError if the file cannot be opened, or holds something other than records.
  RecordFile(std::string path, Notify notify);
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  void append(const std::string& line);
  // Does not wait for the disk with a modelled record, which is quicker to make again.
  void append(const Record& record);
  // At least those that no earlier call returned, whoever wrote them. A pipe or a device has none.
  std::vector<Record> new_records();

  // Locks a name against the other processes that have this file open.
  [[nodiscard]] FileLock lock(const std::string& name, FileLock::Mode mode,
                              const std::function<void()>& on_wait = {}) const;

 private:
  Results open_and_read();
  void follow_path();
  [[nodiscard]] FileLock lock_end() const;
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] std::string read(std::int64_t from, std::int64_t to) const;
  [[nodiscard]] bool is_utf16() const;
  void remove_torn_line();
  void write_all(const std::string& text, bool alone, bool wait_for_disk);
  void append_locked(const std::string& line, const FileLock& end, bool wait_for_disk);

  std::string path_;
  Notify notify_;
  // Each that has had the name, since a lock may still be held on an earlier one.
  std::vector<std::unique_ptr<std::FILE, int (*)(std::FILE*)>> files_;
  std::vector<std::string> own_lines_;
  bool is_regular_ = true;
  int descriptor_ = -1;
  std::int64_t read_up_to_ = 0;
  std::vector<Record> unreturned_;
};

}  // namespace gpubench
