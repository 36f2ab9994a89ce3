#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

// How the program and a worker talk. Numbers travel as text.
//
//   program                             worker
//   patience, "program"                 error, or nothing
//   patience, "library", path, T, R, L  error, or nothing
// and then, any number of times:
//   a count of jobs; each job; "go"     error, or: start, end, CPU time, peak memory, each output
//
// A library's job is a password and a salt. A program's is its standard input, then its words.
namespace gpubench::foreign {

using Message = std::vector<std::string>;

inline constexpr int worker_socket = 3;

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
