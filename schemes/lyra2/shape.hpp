#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/arithmetic.hpp"

namespace gpubench {

// The kernels and lyra2.h rely on these numbers.
enum class Sponge : std::uint8_t { blake2b = 0, blamka = 1, half_round_blamka = 2 };
enum class Lyra2Variant : std::uint8_t { v3 = 0, draft_rot128 = 1, draft_rot256 = 2 };
inline constexpr std::array<std::string_view, 3> sponge_names{"blake2b", "blamka",
                                                              "half-round-blamka"};
inline constexpr std::array<std::string_view, 3> variant_names{"v3", "v2.5-rot128", "v2.5-rot256"};

// Lyra2's parameters as plain numbers, so that liblyra2 can hash without the code that parses text.
struct Lyra2Shape {
  Lyra2Variant variant;
  Sponge sponge;
  std::uint64_t blocks;
  std::uint64_t rounds;
  std::uint64_t columns;
  std::uint64_t lanes;
  std::uint64_t rows;
  std::uint64_t tcost;
  std::uint64_t outlen;

  bool operator==(const Lyra2Shape&) const = default;

  [[nodiscard]] bool is_draft() const { return variant != Lyra2Variant::v3; }
  // Words by which the rate is rotated before it updates the second row.
  [[nodiscard]] unsigned spin() const { return variant == Lyra2Variant::draft_rot256 ? 4 : 2; }
  [[nodiscard]] std::uint64_t row_bytes() const { return columns * blocks * 8; }
  [[nodiscard]] std::uint64_t matrix_bytes() const { return saturating_product(rows, row_bytes()); }
  [[nodiscard]] std::uint64_t lane_rows() const { return rows / lanes; }
  // Passes over a row that one lane makes: setup, then wandering.
  [[nodiscard]] std::uint64_t passes() const { return (tcost + 1) * lane_rows(); }
};

}  // namespace gpubench
