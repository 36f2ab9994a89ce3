#include "measure/devices/foreign/printed_hash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench::foreign {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::vector<std::string> words_in(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return blanks.find(letter) != std::string_view::npos; }, ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  return words;
}

// Empty unless the text is bytes and nothing else: 1f03a0, 1F 03 A0 or 1f|3|a0|.
Bytes bytes_in(std::string text) {
  const bool drops_zeros = text.find('|') != std::string::npos;
  std::ranges::replace(text, '|', ' ');
  std::string hex;
  for (const std::string& word : words_in(lower_case(text))) {
    if (word.find_first_not_of("0123456789abcdef") != std::string::npos) return {};
    const bool is_short = drops_zeros && word.size() == 1;
    if (word.size() % 2 != 0 && !is_short) return {};
    hex += is_short ? "0" + word : word;
  }
  return parse_hex("output", hex);
}

Bytes stored_hash_in(const std::string& line) {
  const std::vector<std::string> words = words_in(line);
  if (words.size() != 1 || !words.front().starts_with('$')) return {};
  return from_base64(split(words.front(), '$').back()).value_or(Bytes{});
}

// Programs also echo passwords and lengths, which can look like hex; those have other labels.
bool names_a_hash(const std::string& label) {
  const std::string name = join(words_in(lower_case(label)), " ");
  return name == "hash" || name == "k" || name == "key" || name == "output";
}

// Bytes run on over lines that have no label.
std::vector<Bytes> hashes_in(std::string_view output) {
  std::vector<Bytes> hashes(1);
  for (const std::string& line : split(output, '\n')) {
    const std::size_t colon = line.find(':');
    const bool has_label = colon != std::string::npos;
    Bytes bytes = has_label ? bytes_in(line.substr(colon + 1)) : bytes_in(line);
    if (has_label && !names_a_hash(line.substr(0, colon))) bytes.clear();
    if (has_label || bytes.empty()) hashes.emplace_back();
    append(hashes.back(), bytes.empty() ? stored_hash_in(line) : bytes);
  }
  std::erase(hashes, Bytes{});
  return hashes;
}

}  // namespace

Bytes printed_hash(std::string_view output, std::uint64_t length) {
  const std::vector<Bytes> hashes = hashes_in(output);
  if (hashes.empty()) {
    throw DeviceError("found no hash in the program's output; it printed " + excerpt(output));
  }
  for (const Bytes& hash : std::views::reverse(hashes)) {
    if (hash.size() == length) return hash;
  }
  throw Mismatch(fmt::format("the program printed {} bytes where --outlen is {}",
                             hashes.back().size(), length));
}

std::string excerpt(std::string_view output) {
  constexpr std::size_t longest = 200;
  const std::string text = join(words_in(std::string(output.substr(0, longest))), " ");
  if (text.empty()) return "nothing";
  return fmt::format("\"{}{}\"", printable(text), output.size() > longest ? "..." : "");
}

}  // namespace gpubench::foreign
