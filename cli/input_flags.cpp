#include "cli/input_flags.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace gpubench {

Bytes within_limit(const std::string& source, Bytes bytes) {
  if (bytes.size() <= max_input_bytes) return bytes;
  throw UsageError(fmt::format("{} is too long; give at most {} bytes", source, max_input_bytes));
}

std::optional<Bytes> bytes_from(const Arguments& arguments, const std::string& flag) {
  const std::string hex_flag = flag + "-hex";
  const auto text = arguments.text(flag);
  const auto hex = arguments.text(hex_flag);
  if (text && hex) throw UsageError(fmt::format("give either {} or {}, not both", flag, hex_flag));
  if (text) return within_limit(flag, to_bytes(*text));
  if (hex) return within_limit(hex_flag, parse_hex(hex_flag, *hex));
  return {};
}

}  // namespace gpubench
