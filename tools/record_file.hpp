#pragma once

#include <fstream>
#include <string>

namespace gpubench {

// The file of -o. Each line is appended and flushed, so a sweep that is cut short keeps its work.
class RecordFile {
 public:
  // Throws a UsageError if the file cannot be opened.
  explicit RecordFile(std::string path);

  void append(const std::string& line);

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace gpubench
