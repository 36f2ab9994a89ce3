#pragma once

#include <condition_variable>
#include <string>
#include <string_view>
#include <thread>

#include "formats/document/document.hpp"

// All that the program shows goes through here, so that nothing lands on the progress line.
namespace gpubench {

// Gives a closed standard stream a descriptor that refuses writes, so that no file that is opened
// later takes its place.
void hold_standard_streams();
// Whether the path names the file behind a descriptor.
bool is_open_as(const std::string& path, int descriptor);
// Keeps standard output out of a file of records: from now on it gets nothing, if it is that file
// or was closed.
void keep_output_from(const std::string& path);

// Each writes to standard output at once, and throws if it cannot. `print` is for programs to read.
void print(std::string_view text);
void show(const Blocks& blocks);
void show_page(const Document& page);
// Whole on one line, so that a log can be searched.
void show_line(std::string line);
// One line to standard error: "kind: message".
void say(std::string_view kind, std::string_view message);

// From now on, Ctrl-C or SIGTERM says that the records are saved before it ends the program.
void say_when_interrupted();

// While it lives, a line on standard error shows what is being done and for how long. It appears
// only on a terminal, and only once the work has lasted long enough to be waited for.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::string_view activity);

 private:
  void redraw_until_stopped();

  std::string activity_;
  bool stopped_ = false;
  std::condition_variable wake_;
  std::thread painter_;
};

}  // namespace gpubench
