#pragma once

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

// For tests that run other programs.
namespace gpubench::opencl {

struct Outcome {
  bool succeeded = false;
  std::string output{};  // both streams
};

inline Outcome run_shell(const std::string& command) {
  FILE* pipe =
      popen(("exec 2>&1; " + command).c_str(), "r");  // NOLINT(*-env33-c,*-command-processor)
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  Outcome outcome;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) outcome.output += static_cast<char>(c);
  outcome.succeeded = pclose(pipe) == 0;
  return outcome;
}

inline std::string in_quotes(const std::string& path) { return "'" + path + "'"; }

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& name, const std::string& text = "")
      : path_(std::filesystem::temp_directory_path() /
              ("gpubench-" + std::to_string(getpid()) + "-" + name)) {
    std::ofstream(path_) << text;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path_.c_str()); }

  [[nodiscard]] std::string argument() const { return in_quotes(path_); }
  [[nodiscard]] std::string text() const {
    std::ostringstream all;
    all << std::ifstream(path_).rdbuf();
    return all.str();
  }

 private:
  std::filesystem::path path_;
};

}  // namespace gpubench::opencl
