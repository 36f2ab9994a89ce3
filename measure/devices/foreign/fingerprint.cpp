#include "measure/devices/foreign/fingerprint.hpp"

#include <sodium/crypto_generichash.h>

#include <filesystem>
#include <fstream>

#include "core/bytes.hpp"

namespace gpubench::foreign {

std::string fingerprint(const std::vector<std::string>& paths) {
  Bytes sum(crypto_generichash_BYTES_MIN);
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, sum.size());
  bool found = false;
  Bytes chunk(1U << 16U);
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) continue;
    found = true;
    for (std::ifstream file(path, std::ios::binary); file;) {
      file.read(reinterpret_cast<char*>(chunk.data()), std::ssize(chunk));
      crypto_generichash_update(&state, chunk.data(), static_cast<std::size_t>(file.gcount()));
    }
  }
  crypto_generichash_final(&state, sum.data(), sum.size());
  return found ? "blake2b:" + to_hex(sum) : "";
}

// The start-up files are GCC's whichever compiler was used, so Clang's mark comes first.
std::string compiler_of(const std::string& path) {
  std::string compiler;
  std::ifstream file(path, std::ios::binary);
  for (std::string text; std::getline(file, text, '\0');) {
    if (text.find("clang version ") != std::string::npos) return "Clang";
    if (text.find("GCC: (") != std::string::npos) compiler = "GCC";
  }
  return compiler;
}

}  // namespace gpubench::foreign
