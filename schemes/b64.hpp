// The PHC string format's B64: standard base64 with no padding. It is here because liblyra2 links
// no library. No branch or address depends on the data, which may be a hash.
#pragma once

#include "core/bytes.hpp"

namespace gpubench::b64 {

constexpr std::size_t letters_for(std::size_t bytes) { return (4 * bytes + 2) / 3; }
constexpr std::size_t bytes_in(std::size_t letters) { return 3 * letters / 4; }

// A stretch of the alphabet.
struct Run {
  std::uint32_t letter;
  std::uint32_t value;
  std::uint32_t length;

  // All ones if the offset, which may have wrapped below zero, lies within it.
  [[nodiscard]] std::uint32_t mask(std::uint32_t offset) const {
    std::uint32_t ones = 0 - ((~offset & (offset - length)) >> 31U);
    asm("" : "+r"(ones));  // or the compiler could make a branch of it
    return ones;
  }
};
inline constexpr Run alphabet[]{
    {'A', 0, 26}, {'a', 26, 26}, {'0', 52, 10}, {'+', 62, 1}, {'/', 63, 1}};

// Returns the end of the letters.
template <class Output>
Output write(ByteView bytes, Output letters) {
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const std::size_t at = bit / 8;
    const std::uint32_t pair = bytes[at] * 256U + (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
    const std::uint32_t value = (pair >> (10 - bit % 8)) & 63U;
    std::uint32_t letter = 0;
    for (const Run& run : alphabet) {
      letter |= run.mask(value - run.value) & (value - run.value + run.letter);
    }
    *letters++ = static_cast<char>(letter);
  }
  return letters;
}

// Whether the letters are just what `write` gives for so many bytes.
inline bool read(std::string_view letters, std::span<std::uint8_t> bytes) {
  if (letters.size() != letters_for(bytes.size())) return false;
  std::uint32_t strangers = 0;
  std::uint32_t waiting = 0;
  unsigned waiting_bits = 0;
  auto next = bytes.begin();
  for (const char letter : letters) {
    std::uint32_t known = 0;
    waiting <<= 6U;
    for (const Run& run : alphabet) {
      const std::uint32_t offset = static_cast<unsigned char>(letter) - run.letter;
      known |= run.mask(offset);
      waiting |= run.mask(offset) & (offset + run.value);
    }
    strangers |= ~known;
    waiting_bits += 6;
    if (waiting_bits < 8) continue;
    waiting_bits -= 8;
    *next++ = static_cast<std::uint8_t>(waiting >> waiting_bits);
    waiting &= (1U << waiting_bits) - 1;
  }
  return (strangers | waiting) == 0;
}

}  // namespace gpubench::b64
