// What the schemes' readers and writers of stored strings share. Any part of a broken string may be
// a salt or a hash, so none reaches a setting unless it is a short number, and no error repeats
// one.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"
#include "core/scheme.hpp"
#include "core/text.hpp"

namespace gpubench::stored {

using Parts = std::span<const std::string_view>;

inline StoredParts parts_of(std::string_view text, char separator) {
  StoredParts parts;
  parts.reserve(8);
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

inline std::string_view part(Parts parts, std::size_t at) {
  return at < parts.size() ? parts[at] : "";
}
inline Parts from(Parts parts, std::size_t at) { return parts.subspan(std::min(at, parts.size())); }

inline std::string_view whole(Parts parts) { return {parts.front().begin(), parts.back().end()}; }

// Takes `start` off the text if it is there, in either case.
inline bool take_start(std::string_view& text, std::string_view start) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
  };
  const bool is_there = std::ranges::equal(text.substr(0, start.size()), start, {}, lower, lower);
  if (is_there) text.remove_prefix(start.size());
  return is_there;
}

inline bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

inline bool is_hex(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

// Of any of the base64 alphabets that stored strings use.
inline bool is_base64(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '/' || c == '+';
  });
}

inline std::string number(std::string_view text, std::string_view what) {
  if (is_digits(text) && text.size() <= 10) return std::string(text);
  throw UsageError(fmt::format("its {} is missing, or is no whole number", what));
}

// No form has these in a salt or a hash, so they show that other text has got in.
inline constexpr std::string_view separators = " \t{,;|:";

// Whether the user wrote dots or a placeholder for a salt or a hash.
inline bool is_left_out(std::string_view text) {
  return (text.empty() || text.ends_with("...") || text.ends_with("…") || text == "HASH" ||
          text == "SALTHASH") &&
         text.find_first_of(separators) == std::string_view::npos;
}

// "m=1,t=2", in any order, under the keys that `names` gives. An empty key passes an item over.
inline Settings named_numbers(
    std::string_view text,
    std::initializer_list<std::pair<std::string_view, std::string_view>> names,
    std::string_view needed) {
  const auto broken = [&] {
    return UsageError(fmt::format("it needs {}, once each, and no other parameter", needed));
  };
  Settings settings;
  for (const std::string_view item : parts_of(text, ',')) {
    const std::size_t sign = item.find('=');
    const auto* name = std::ranges::find_if(
        names, [&](const auto& known) { return known.first == item.substr(0, sign); });
    if (name == names.end() || sign == std::string_view::npos) throw broken();
    if (name->second.empty() && is_base64(item.substr(sign + 1))) continue;
    if (!settings.emplace(name->second, number(item.substr(sign + 1), name->first)).second)
      throw broken();
  }
  for (const auto& [name, key] : names) {
    if (!key.empty() && !settings.contains(key)) throw broken();
  }
  return settings;
}

enum class Encoded : std::uint8_t { base64, hex };

// Fewer than four letters are under the 32 bits of NIST SP 800-63B, in any encoding.
inline void judge_salt(std::string_view salt, std::string_view hash, StoredRemarks& remarks) {
  if (salt.find_first_of(separators) != std::string_view::npos)
    throw UsageError("other text stands within it");
  if (salt.empty() ? !hash.empty() : salt.size() < 4 && !is_left_out(salt))
    remarks.flaw = salt.empty() ? StoredRemarks::no_salt : "a salt of under 4 bytes";
}

// The bytes of the hash that ends SALT$HASH, or `usual` if it is left out.
inline std::string hash_length(Parts salt_and_hash, Encoded encoded, std::uint64_t usual) {
  if (salt_and_hash.size() > 2) throw UsageError("it has too many $ signs");
  const std::string_view hash = part(salt_and_hash, 1);
  if (salt_and_hash.size() == 2 && hash.empty() && !is_left_out(salt_and_hash[0]))
    throw UsageError("its hash is empty; if you left it out, write ... in its place");
  if (is_left_out(hash)) return std::to_string(usual);
  if (encoded == Encoded::hex) {
    if (is_hex(hash) && hash.size() % 2 == 0) return std::to_string(hash.size() / 2);
    throw UsageError("its hash is not whole hex; write ... in its place");
  }
  const std::string_view digits = hash.substr(0, hash.find_last_not_of('=') + 1);
  if (is_base64(digits) && digits.size() % 4 != 1) return std::to_string(digits.size() * 3 / 4);
  throw UsageError("its hash is not whole base64; write ... in its place");
}

// For a form whose salt or hash has one length.
inline void require_letters(std::string_view text, std::size_t letters, std::string_view what) {
  if (is_left_out(text) || (text.size() == letters && is_base64(text))) return;
  throw UsageError(fmt::format(
      "its {} must be {} letters of base64; write ... for what you leave out", what, letters));
}

// For a writer.
inline void require_bytes(std::string_view what, ByteView bytes, std::size_t least,
                          std::size_t most) {
  if (bytes.size() >= least && bytes.size() <= most) return;
  throw UsageError(fmt::format("this stored string takes a {} of {} to {} bytes, not {}", what,
                               least, most, bytes.size()));
}

// The value of a letter in crypt(3)'s base64.
inline std::uint64_t crypt_digit(std::string_view text, std::size_t at) {
  constexpr std::string_view alphabet =
      "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const std::size_t digit = at < text.size() ? alphabet.find(text[at]) : std::string_view::npos;
  if (digit == std::string_view::npos) throw UsageError("its parameters are cut short or damaged");
  return digit;
}

inline std::string power_of_two(std::uint64_t exponent) {
  if (exponent >= 64) throw UsageError("its N is too large");
  return std::to_string(std::uint64_t{1} << exponent);
}

}  // namespace gpubench::stored
