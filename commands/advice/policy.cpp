#include "commands/advice/policy.hpp"

#include "core/text.hpp"

namespace gpubench::advice {

std::optional<bool> Policy::is_reached_by(const Params& params) const {
  const std::string& time = params.scheme().time.key;
  std::optional<bool> reaches;
  for (const ParamsPtr& least : minimums) {
    if (least->scheme().name != params.scheme().name) continue;
    reaches = reaches.value_or(false) || (params.memory_bytes() >= least->memory_bytes() &&
                                          params.count(time) >= least->count(time));
  }
  if (reaches == true && least_dollars > 0)
    return rents->cheapest(params).dollars() >= least_dollars;
  return reaches;
}

bool Policy::is_exceeded_by(const Params& params) const {
  const auto limits = most.find(params.scheme().name);
  return limits != most.end() && !key_over(limits->second, params).empty();
}

std::string Policy::flaw_of(const Params& params) {
  // The PHC string format's least for Argon2. With a few bytes, wrong passwords match too.
  constexpr std::uint64_t least_bytes = 12;
  return params.output_bytes() < least_bytes ? "a hash of " + counted(params.output_bytes(), "byte")
                                             : "";
}

}  // namespace gpubench::advice
