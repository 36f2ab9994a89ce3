#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpubench {

// A library opened at run time, so that one binary starts on any machine. It is never closed:
// drivers keep threads and exit handlers that would be left without their code.
class SharedLibrary {
 public:
  // With `own_first` it calls its own functions, even if this program has another copy of it.
  enum class Lookup : std::uint8_t { usual, own_first };

  // Opens the first that loads. Throws a DeviceError with the loader's reason if none does.
  explicit SharedLibrary(const std::vector<std::string>& names, Lookup lookup = Lookup::usual);
  // Opens the file that the environment's `variable` names if it is set, else as above.
  SharedLibrary(const char* variable, const std::vector<std::string>& names);

  // Throws a DeviceError if the symbol is missing.
  template <class Function>
  Function* function(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }
  // Where the loader found it, with no symbolic link.
  [[nodiscard]] std::string file() const;

 private:
  [[nodiscard]] void* address(const char* symbol) const;

  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace gpubench

// Declares a member that holds `name` from the `library` member. The second macro level lets a
// header's own renaming (cuMemAlloc to cuMemAlloc_v2) reach the symbol too.
#define GPUBENCH_QUOTE(text) #text
#define GPUBENCH_IMPORT(name) \
  decltype(::name)* name = library.function<decltype(::name)>(GPUBENCH_QUOTE(name))
