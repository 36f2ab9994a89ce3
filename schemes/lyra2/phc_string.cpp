#include "schemes/lyra2/phc_string.hpp"

#include <algorithm>
#include <charconv>

#include "schemes/b64.hpp"

namespace gpubench::lyra2 {
namespace {

struct Parameter {
  std::string_view start;
  std::optional<std::uint64_t> fallback{};    // which is never written
  std::span<const std::string_view> names{};  // of its values, if they are not numbers
};

// In the string's order. The fallbacks are part of the form, and can never change.
constexpr std::array<Parameter, 9> parameters{{
    {"m="},
    {",t="},
    {",p="},
    {",variant=", static_cast<std::uint64_t>(Lyra2Variant::v3), variant_names},
    {",sponge=", static_cast<std::uint64_t>(Sponge::blamka), sponge_names},
    {",blocks=", 12},
    {",rounds=", 1},
    {",columns=", 256},
    {",outlen=", PhcString::usual_hash},
}};
using Values = std::array<std::uint64_t, parameters.size()>;

Values values_of(const Lyra2Shape& shape) {
  return {shape.rows,
          shape.tcost,
          shape.lanes,
          static_cast<std::uint64_t>(shape.variant),
          static_cast<std::uint64_t>(shape.sponge),
          shape.blocks,
          shape.rounds,
          shape.columns,
          shape.outlen};
}

Lyra2Shape shape_with(const Values& values) {
  const auto [rows, tcost, lanes, variant, sponge, blocks, rounds, columns, outlen] = values;
  return {.variant = static_cast<Lyra2Variant>(variant),
          .sponge = static_cast<Sponge>(sponge),
          .blocks = blocks,
          .rounds = rounds,
          .columns = columns,
          .lanes = lanes,
          .rows = rows,
          .tcost = tcost,
          .outlen = outlen};
}

// Removes and returns what comes before the first `sign`, or everything.
std::string_view take_until(std::string_view& text, char sign) {
  const std::string_view taken = text.substr(0, text.find(sign));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

Fault read_value(const Parameter& parameter, std::string_view text, std::uint64_t& value) {
  if (parameter.names.empty()) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() ||
        (text.size() > 1 && text.front() == '0')) {
      return "each of its numbers must be decimal, below 2^32, and have no leading zero";
    }
    value = number;
  } else {
    const auto name = std::ranges::find(parameter.names, text);
    if (name == parameter.names.end()) return "it names an unknown variant or sponge";
    value = static_cast<std::uint64_t>(name - parameter.names.begin());
  }
  return value == parameter.fallback ? "it must leave out a parameter that has its default"
                                     : nullptr;
}

}  // namespace

Fault PhcString::read_parameters(std::string_view text) {
  constexpr Fault out_of_order =
      "it needs m, t and p, then any of variant, sponge, blocks, rounds, columns and outlen, once "
      "each and in that order";
  Values values{};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (take(text, parameter.start)) {
      if (const Fault fault = read_value(parameter, take_until(text, ','), values[i])) return fault;
    } else if (parameter.fallback) {
      values[i] = *parameter.fallback;
    } else {
      return out_of_order;
    }
  }
  if (!text.empty()) return out_of_order;
  const Lyra2Shape found = shape_with(values);
  if (found.outlen < least_hash || found.outlen > most_hash) return "its outlen must be 16 to 64";
  shape = found;
  return nullptr;
}

Fault PhcString::read_salt(std::string_view text) {
  const std::size_t bytes = b64::bytes_in(text.size());
  if (bytes < least_salt || bytes > most_salt || !b64::read(text, {salt.data(), bytes})) {
    return "its salt must be 8 to 32 bytes in base64, with no padding";
  }
  salt_bytes = bytes;
  return nullptr;
}

Fault PhcString::read_hash(std::string_view text) {
  if (b64::read(text, {hash.data(), static_cast<std::size_t>(shape.outlen)})) return nullptr;
  return "its hash is cut short or damaged: it must be outlen bytes (by default 32) in base64, "
         "with no padding";
}

Fault PhcString::read(std::string_view whole) {
  if (!take(whole, start)) return "it must start with $lyra2$";
  if (const Fault fault = read_parameters(take_until(whole, '$'))) return fault;
  take(whole, "$");
  if (const Fault fault = read_salt(take_until(whole, '$'))) return fault;
  take(whole, "$");
  return read_hash(whole);
}

PhcString::Text write_phc_string(const Lyra2Shape& shape, ByteView salt, ByteView hash) {
  PhcString::Text text{};
  char* end = text.data();
  const auto put = [&](std::string_view more) { end = std::ranges::copy(more, end).out; };
  put(PhcString::start);
  const Values values = values_of(shape);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (values[i] == parameter.fallback) continue;
    put(parameter.start);
    if (parameter.names.empty()) {
      end = std::to_chars(end, &text.back(), values[i]).ptr;
    } else {
      put(parameter.names[static_cast<std::size_t>(values[i])]);
    }
  }
  for (const ByteView bytes : {salt, hash}) {
    put("$");
    end = b64::write(bytes, end);
  }
  return text;
}

}  // namespace gpubench::lyra2
