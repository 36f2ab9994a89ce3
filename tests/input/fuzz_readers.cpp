#include <cstdint>

#include "tests/input/every_reader.hpp"

// The entry point of libFuzzer. docs/files.md says how to run it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gpubench::feed_every_reader({reinterpret_cast<const char*>(data), size});
  return 0;
}
