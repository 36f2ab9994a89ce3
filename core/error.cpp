#include "core/error.hpp"

#include <fmt/core.h>

#include "core/units.hpp"

namespace gpubench {
namespace {

std::string shown(std::string_view value) {
  constexpr std::size_t longest = 200;
  if (value.empty()) return "''";
  return printable(value.substr(0, longest)) + (value.size() > longest ? "..." : "");
}

}  // namespace

UsageError::UsageError(std::string_view flag, std::string_view value, std::string_view valid)
    : std::runtime_error(fmt::format("{} {}: {}", flag, shown(value), valid)) {}

Infeasible::Infeasible(std::string_view where, std::uint64_t needed, std::uint64_t free)
    : std::runtime_error(fmt::format("needs {} bytes ({}), but {} has {} bytes ({}) free", needed,
                                     format_size(needed), where, free, format_size(free))),
      bytes_needed(needed),
      bytes_free(free) {}

std::string printable(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    out += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, c);
  }
  return out;
}

}  // namespace gpubench
