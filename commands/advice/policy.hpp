// What `check` passes, and what `tune` advises.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/advice/limits.hpp"
#include "core/scheme.hpp"
#include "measure/ceiling/rents.hpp"

namespace gpubench::advice {

struct Policy {
  std::string name{};
  std::vector<ParamsPtr> minimums{};
  // Only a house policy has the rest.
  std::map<std::string, Limits> most{};  // for each scheme that it allows
  Limits least_rounds{};                 // for those of them that are not modelled
  double least_dollars = 0;              // for one guess
  std::shared_ptr<const Rents> rents{};

  [[nodiscard]] bool is_none() const { return minimums.empty() && most.empty(); }
  [[nodiscard]] bool allows(const Scheme& scheme) const {
    return most.empty() || most.contains(scheme.name);
  }
  // Whether it has the memory and the time cost of a listed setting, and the least cost. Nothing if
  // none is of its scheme.
  [[nodiscard]] std::optional<bool> is_reached_by(const Params& params) const;
  [[nodiscard]] bool is_exceeded_by(const Params& params) const;

  // The same as reached, but a scheme that a preset does not list must have a ceiling as low as
  // that of the weakest setting, and no hash may be too short.
  [[nodiscard]] bool is_matched_by(const Params& params, const auto& ceiling_of) const {
    if (is_none()) return true;
    if (!flaw_of(params).empty() || !allows(params.scheme())) return false;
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
