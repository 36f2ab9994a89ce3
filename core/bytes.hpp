#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

// The longest password, salt or output.
inline constexpr std::uint64_t max_input_bytes = 1U << 20U;

// What one hash takes besides its parameters.
struct Input {
  Bytes password{};
  Bytes salt{};
  // Only some schemes take these.
  Bytes data{};
  Bytes secret{};
  Bytes prior{};  // an earlier result to go on from, in place of all the others
};

Bytes to_bytes(std::string_view text);
std::string to_hex(ByteView bytes);
Bytes parse_hex(std::string_view subject, std::string_view text);
// The standard alphabet, with or without padding. Nothing if the text is not whole base64.
std::optional<Bytes> from_base64(std::string_view text);

void append(Bytes& to, ByteView more);
void append_le32(Bytes& to, std::uint64_t value);
void append_be32(Bytes& to, std::uint64_t value);

}  // namespace gpubench
