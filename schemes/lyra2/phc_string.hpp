// Lyra2's stored string, as docs/schemes.md has it, for both the program and liblyra2. Nothing
// here allocates, so an untrusted string costs nothing and a hash leaves no copy on the heap.
#pragma once

#include "core/bytes.hpp"
#include "schemes/lyra2/shape.hpp"

namespace gpubench::lyra2 {

// Why a string is refused, in words that repeat none of it. Null if it is sound.
using Fault = const char*;

struct PhcString {
  static constexpr std::string_view start = "$lyra2$";
  static constexpr std::size_t least_salt = 8;
  static constexpr std::size_t usual_salt = 16;
  static constexpr std::size_t most_salt = 32;
  static constexpr std::size_t least_hash = 16;
  static constexpr std::size_t usual_hash = 32;
  static constexpr std::size_t most_hash = 64;
  // Holds the string of any valid parameters, and a NUL.
  using Text = std::array<char, 256>;

  Lyra2Shape shape{};  // once read, each count fits 32 bits; whether Lyra2 takes it is not known
  std::array<std::uint8_t, most_salt> salt{};
  std::size_t salt_bytes = 0;
  std::array<std::uint8_t, most_hash> hash{};  // shape.outlen of them

  // These take only what `write_phc_string` gives.
  [[nodiscard]] Fault read(std::string_view whole);
  // The parts between the $ signs; the parameters come first.
  [[nodiscard]] Fault read_parameters(std::string_view text);
  [[nodiscard]] Fault read_salt(std::string_view text);
  [[nodiscard]] Fault read_hash(std::string_view text);
};

// For valid parameters, and a salt and a hash within the bounds above.
PhcString::Text write_phc_string(const Lyra2Shape& shape, ByteView salt, ByteView hash);

}  // namespace gpubench::lyra2
