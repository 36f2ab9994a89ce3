#include "schemes/stray_hashes.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/text.hpp"

namespace gpubench {
namespace {

// Whether `holds` for any longest run of letters, digits and `marks`.
bool any_run(std::string_view text, std::string_view marks, const auto& holds) {
  const auto belongs = [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           marks.find(letter) != std::string_view::npos;
  };
  for (auto start = text.begin();
       (start = std::find_if(start, text.end(), belongs)) != text.end();) {
    const auto end = std::find_if_not(start, text.end(), belongs);
    if (holds(std::string_view(start, end))) return true;
    start = end;
  }
  return false;
}

// Some word stands between two $ signs, or after a digest's name in braces.
bool is_labelled(std::string_view run) {
  constexpr std::array labels{"{md",    "{smd",  "{sha",   "{ssha",
                              "{crypt", "{noop", "{plain", "{pbkdf2"};
  const std::size_t first = run.find_first_not_of('$', run.find('$'));
  if (run.find('$', first) != std::string_view::npos ||
      run.find("AQAAAA") != std::string_view::npos)
    return true;
  if (run.find('}') >= run.size() - 1) return false;
  const std::string lower = lower_case(run);
  return std::ranges::any_of(
      labels, [&](const char* label) { return lower.find(label) != std::string::npos; });
}

// Names and paths have few capitals past their start. About one DES hash in twenty has as few.
bool is_like_des(std::string_view run) {
  if (run.size() != 13) return false;
  const auto count = [&](char from, char to) {
    return std::ranges::count_if(run.substr(1),
                                 [&](char letter) { return letter >= from && letter <= to; });
  };
  return count('a', 'z') >= 1 && count('A', 'Z') >= 2 && count('A', 'Z') + count('0', '9') >= 4;
}

}  // namespace

bool holds_labelled_hash(std::string_view text) {
  return text.find_first_of("${Q") != std::string_view::npos &&
         any_run(text, "${}./+=_-", is_labelled);
}

bool holds_long_labelled_hash(std::string_view text) {
  constexpr std::size_t shortest = 20;
  const auto may_start_label = [](char letter) {
    return letter == '$' || letter == '{' || letter == '*' || letter == 'Q';
  };
  return text.size() >= shortest / 2 && std::ranges::any_of(text, may_start_label) &&
         any_run(text, "*${}./+=_-", [](std::string_view run) {
           const std::size_t star = run.rfind('*');
           if (star != std::string_view::npos && holds_hex_hash(run.substr(star + 1, 32)))
             return true;
           return (run.size() >= shortest || run.find("...") != std::string_view::npos ||
                   run.starts_with('{')) &&
                  is_labelled(run);
         });
}

bool holds_hex_hash(std::string_view text) {
  std::size_t digits = 0;
  return std::ranges::any_of(text, [&](unsigned char letter) {
    digits = std::isxdigit(letter) != 0 ? digits + 1 : 0;
    return digits == 32;
  });
}

bool holds_hash(std::string_view text) {
  // Such as a shadow file's dates, which follow every one of its hashes.
  if (text.size() < 32 &&
      std::ranges::all_of(text, [](char letter) { return letter >= '0' && letter <= ':'; }))
    return false;
  return holds_labelled_hash(text) || holds_hex_hash(text) || any_run(text, "./", is_like_des) ||
         any_run(text, "/+=", [](std::string_view run) {
           return run.size() >= 24 && run.ends_with('=');
         });
}

}  // namespace gpubench
