// Apart from bytes.cpp, which liblyra2 links and so may need no other library.
#include <fmt/core.h>
#include <sodium.h>

#include "core/bytes.hpp"
#include "core/error.hpp"

namespace gpubench {

std::string to_hex(ByteView bytes) {
  std::string text(2 * bytes.size(), '\0');
  sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
  return text;
}

Bytes parse_hex(std::string_view subject, std::string_view text) {
  Bytes bytes(text.size() / 2);
  if (text.empty() || sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr,
                                     nullptr, nullptr) == 0) {
    return bytes;
  }
  throw UsageError(
      subject, text,
      text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos
          ? "hex takes only the digits 0-9 and a-f, such as 73616c74"
          : fmt::format("hex needs an even number of digits, two for each byte, not {}",
                        text.size()));
}

std::optional<Bytes> from_base64(std::string_view text) {
  Bytes bytes(text.size() + 1);
  std::size_t length = 0;
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  if (sodium_base642bin(bytes.data(), bytes.size(), digits.data(), digits.size(), nullptr, &length,
                        nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
    return {};
  }
  bytes.resize(length);
  return bytes;
}

}  // namespace gpubench
