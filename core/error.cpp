#include "core/error.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

int& discretions() {
  thread_local int count = 0;
  return count;
}

std::string shown(std::string_view value) {
  constexpr std::size_t longest = 200;
  if (Discretion::holds()) return "";
  if (value.empty()) return " ''";
  return " " + printable(value.substr(0, longest)) + (value.size() > longest ? "..." : "");
}

// A value that a user gave cannot hold it, having been made printable.
constexpr char key_mark = '\x1f';

}  // namespace

std::string with_names(std::string_view marked, const Namer& name) {
  std::vector<std::string> parts = split(marked, key_mark);
  for (std::size_t at = 1; at < parts.size(); at += 2) parts[at] = name(parts[at]);
  return join(parts, "");
}

Discretion::Discretion() { ++discretions(); }
Discretion::~Discretion() { --discretions(); }
bool Discretion::holds() { return discretions() > 0; }

std::string keyed(std::string_view key) { return key_mark + printable(key) + key_mark; }

UsageError::UsageError(const std::string& message)
    : std::runtime_error(replaced(message, {&key_mark, 1}, "")), marked_(message) {}

UsageError::UsageError(std::string_view subject, std::string_view value, std::string_view valid)
    : UsageError(fmt::format("{}{}: {}", subject, shown(value), valid)) {}

std::string UsageError::message(const Namer& name) const {
  return with_names(marked_.what(), name);
}

Infeasible::Infeasible(std::string_view where, std::uint64_t needed, std::uint64_t free)
    : std::runtime_error(fmt::format("needs {} bytes ({}), but {} has {} bytes ({}) free", needed,
                                     format_size(needed), where, free, format_size(free))),
      bytes_needed(needed),
      bytes_free(free) {}

}  // namespace gpubench
