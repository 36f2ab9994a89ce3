#include <cstdint>

#include "tests/input/every_reader.hpp"

// The entry point of libFuzzer. With Debian's clang and libclang-rt-dev:
//   export CXX=clang++
//   export CXXFLAGS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
//   cmake -B build/fuzz -G Ninja -DCMAKE_BUILD_TYPE=None
//   cmake --build build/fuzz --target fuzz_readers && mkdir -p build/fuzz/corpus
//   build/fuzz/fuzz_readers -max_total_time=300 -max_len=3000 build/fuzz/corpus tests/input/samples
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gpubench::feed_every_reader({reinterpret_cast<const char*>(data), size});
  return 0;
}
