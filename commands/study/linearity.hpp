#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/study/claim.hpp"

namespace gpubench::study {

struct Reading {
  double x = 0;
  Estimate y{};
};
// Each by its label.
using Curves = std::map<std::string, std::vector<Reading>>;

// Each is judged on the worst curve that has four readings or more, and is untested, for the reason
// `lack`, if there is none. A curve that is too noisy to tell from a line decides nothing.
Claim judge_linear(const Claim& claim, const Curves& curves, const std::string& lack);
Claim judge_flat(const Claim& claim, const Curves& curves, const std::string& lack);

}  // namespace gpubench::study
