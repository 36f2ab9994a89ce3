#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "eval/record.hpp"

namespace gpubench::eval {

// What the tuner found.
struct Tuned {
  Tuning tuning{};
  std::string source{};      // as in Figures::tuning_source
  double batch_seconds = 0;  // expected of one run; 0 if it was not tried
  std::vector<CurvePoint> curve{};
  std::vector<std::string> untried_kernels{};
  double budget = std::numeric_limits<float>::max();  // that cut the search short, if any did
  // These two are not remembered.
  std::vector<std::string> notes{};
  double compile_seconds = 0;
};

// The form in which it is remembered.
std::string to_text(const Tuned& tuned);
// Nothing if the text is damaged.
std::optional<Tuned> tuned_from_text(std::string_view text);

}  // namespace gpubench::eval
