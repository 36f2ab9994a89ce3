#pragma once

#include <cstdint>
#include <limits>

namespace gpubench {

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;
inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
inline constexpr std::uint64_t max_u32 = std::numeric_limits<std::uint32_t>::max();

constexpr std::uint64_t divide_up(std::uint64_t x, std::uint64_t by) {
  return x / by + (x % by != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t x, std::uint64_t to) {
  return divide_up(x, to) * to;
}

// A size that overflows must compare as too large, not wrap to something that fits.
constexpr std::uint64_t saturating_product(std::uint64_t x, std::uint64_t y) {
  return y != 0 && x > unlimited / y ? unlimited : x * y;
}

constexpr std::uint64_t saturating_difference(std::uint64_t x, std::uint64_t y) {
  return x > y ? x - y : 0;
}

constexpr double real(std::uint64_t count) { return static_cast<double>(count); }

}  // namespace gpubench
