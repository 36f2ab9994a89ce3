#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

// How the program and a worker talk. Numbers travel as text.
//
//   program                                    worker
//   patience, "program"                        error, or nothing
//   patience, "server", its words              error, or nothing
//   patience, "library", start, symbol, files  error, or the file that was loaded
// and then, any number of times:
//   patience, a count of jobs; each job; "go"  error, or: start, end, CPU time, peak memory,
//   outputs
//
// A program's job is its standard input, then its words. A server's is one line. A library's is a
// function and its arguments, each after a letter of ArgumentTag; its output is the eight bytes
// that the function returned, then what it wrote. `start` is called, and `symbol` must exist;
// either may be empty.
namespace gpubench::foreign {

using Message = std::vector<std::string>;

inline constexpr int worker_socket = 3;

enum class ArgumentTag : char { number = 'n', bytes = 'b', output = 'o', result_of = 'f' };

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

// Each fails if the other side has gone, or if the socket's time limit passes.
bool send_message(int socket, const Message& message);
std::optional<Message> receive_message(int socket);

// Throws a DeviceError that says "cannot WHAT" and gives errno's text.
[[noreturn]] void fail_to(const std::string& what);
// "exited with status 3" or "crashed (Segmentation fault)", from what wait() gave.
std::string describe_end(int status);

}  // namespace gpubench::foreign
