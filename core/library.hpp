// How a C library that sites deploy computes a scheme's hash.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/params.hpp"

namespace gpubench {

struct Library {
  std::string name;  // its device is lib:NAME
  std::string title;
  std::vector<std::string> files;  // for the dynamic loader, which takes the first that loads
  std::string package;             // as Debian names it
  std::string start{};             // a function that must be called once, with no argument

  [[nodiscard]] std::string device() const { return "lib:" + name; }
};

// One call of a C function whose arguments are all integers or pointers.
struct NativeCall {
  struct Output {
    std::uint64_t bytes;
  };
  // What another function of the library returns, given no argument.
  struct ResultOf {
    std::string function;
  };
  // Bytes are passed as a pointer, and are followed by a zero.
  using Argument = std::variant<std::uint64_t, Bytes, Output, ResultOf>;
  enum class Success : std::uint8_t { zero, one, pointer };

  std::string function;
  std::vector<Argument> arguments;
  Success success = Success::zero;
  // Needed only where the output is not the hash itself.
  std::function<Bytes(const std::string& output)> hash_in{};
};

// What is timed and what is printed stand side by side, so that they stay the same call.
struct LibraryUse {
  const Library* library;
  // Throws Unsupported for parameters or an input that the library does not take.
  NativeCall (*call)(const Params&, const Input&);
  // The call in C, from a password and a salt of 16 bytes.
  std::vector<std::string> (*source)(const Params&);

  // With an ordinary password and salt. Throws as `call` does.
  [[nodiscard]] NativeCall usual_call(const Params& params) const {
    return call(params, {.password = Bytes(8, 'p'), .salt = Bytes(16, 's')});
  }
  [[nodiscard]] bool takes(const Params& params) const;
};

}  // namespace gpubench
