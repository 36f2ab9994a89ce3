#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/scheme.hpp"

namespace gpubench {

struct KnownAnswer {
  std::string origin{};  // "FILE:LINE"
  ParamsPtr params{};
  Input input{};
  Bytes hash{};
  std::string hint{};  // how the file might be to blame for a mismatch
};

// Of Lyra2, where a format does not state them.
inline constexpr std::uint64_t usual_rounds = 1;

// Reads JSON Lines, lyra2-java's YAML or the output of the authors' --testVectors, told apart by
// content. Throws a UsageError that names the file and the line at fault, or that says that the
// file cannot be read or holds no answer.
std::vector<KnownAnswer> read_known_answers(const std::string& path,
                                            std::uint64_t unstated_rounds = usual_rounds);
std::vector<KnownAnswer> parse_known_answers(std::string_view text, const std::string& name);
// A few small ones that are part of the program.
std::vector<KnownAnswer> built_in_answers();

}  // namespace gpubench
