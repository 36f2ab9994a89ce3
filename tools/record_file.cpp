#include "tools/record_file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "core/error.hpp"

namespace gpubench {
namespace {

bool ends_in_mid_line(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::ifstream file(path, std::ios::binary);
  char last = 0;
  return file.seekg(-1, std::ios::end).get(last) && last != '\n';
}

}  // namespace

RecordFile::RecordFile(std::string path) : path_(std::move(path)), file_(path_, std::ios::app) {
  if (!file_) {
    throw UsageError("-o", path_,
                     std::generic_category().message(errno) + "; give a file that can be written");
  }
  // A run that was killed while writing must not spoil the next record too.
  if (ends_in_mid_line(path_)) file_ << '\n';
}

void RecordFile::append(const std::string& line) {
  if (!(file_ << line + '\n' << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to " + path_);
  }
}

}  // namespace gpubench
