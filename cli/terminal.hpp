#pragma once

#include <condition_variable>
#include <thread>

#include "commands/session.hpp"

// All that the program shows goes through here, so that nothing lands on the progress line.
namespace gpubench {

// Gives a closed standard stream a descriptor that refuses writes, so that no file that is opened
// later takes its place.
void hold_standard_streams();

// Writes to standard output at once, and throws if it cannot.
void print(std::string_view text);
// One line to standard error, "kind: message", with its keys as flags.
void say(std::string_view kind, std::string_view message);

// While it lives, a line on standard error shows what is being done and for how long. It appears
// only on a terminal, and only once the work has lasted long enough to be waited for.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(std::string_view activity);

 private:
  void redraw_until_stopped();

  std::string activity_;
  bool stopped_ = false;
  std::condition_variable wake_;
  std::thread painter_;
};

// It prints results as JSON Lines, or else for people.
commands::Listener terminal_listener(bool json, ProgressLine& progress);

}  // namespace gpubench
