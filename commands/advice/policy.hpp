// The least that `check` passes, and that `tune` advises.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/scheme.hpp"

namespace gpubench::advice {

struct Policy {
  std::string name{};
  std::vector<ParamsPtr> minimums{};  // empty for no policy

  // Whether it has the memory and the time cost of a listed setting. Nothing if none is of its
  // scheme.
  [[nodiscard]] std::optional<bool> is_reached_by(const Params& params) const;

  // The same, but a scheme that is not listed must have a ceiling as low as that of the weakest
  // setting, and no hash may be too short.
  [[nodiscard]] bool is_matched_by(const Params& params, const auto& ceiling_of) const {
    if (minimums.empty()) return true;
    if (!flaw_of(params).empty()) return false;
    if (const std::optional<bool> reaches = is_reached_by(params)) return *reaches;
    const double ceiling = ceiling_of(params);
    for (const ParamsPtr& least : minimums) {
      if (ceiling <= ceiling_of(*least)) return true;
    }
    return false;
  }

  // What no cost makes up for. Empty if there is nothing.
  static std::string flaw_of(const Params& params);
};

}  // namespace gpubench::advice
