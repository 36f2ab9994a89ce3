// For tools/sass-report: writes KERNEL.SPONGE.cubin and .log for sm_90 into a folder.
#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>

#include "tests/cuda/machine_code.hpp"

namespace gpubench::test {
namespace {

void write_file(const std::string& path, const std::string& content) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << content;
}

void write_cubins(const std::string& folder) {
  constexpr int architecture = 90;
  for (const char* sponge : {"blake2b", "blamka"}) {
    for (const Shape& shape : shapes({{"sponge", sponge}}, architecture)) {
      for (const gpu::Source& source : shape.sources) {
        if (std::ranges::find(source.kernels, "lyra2_mix") == source.kernels.end()) continue;
        const cuda::Compiled compiled = compile_verbosely(source, architecture);
        const std::string stem = folder + "/" + shape.tuning.kernel + "." + sponge;
        write_file(stem + ".cubin", compiled.image);
        write_file(stem + ".log", compiled.log);
      }
    }
  }
}

}  // namespace
}  // namespace gpubench::test

int main(int count, char** arguments) {
  try {
    if (count != 2) throw std::invalid_argument("usage: write_cubins FOLDER");
    gpubench::test::write_cubins(arguments[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
