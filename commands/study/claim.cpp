#include "commands/study/claim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gpubench::study {

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::holds) return "holds";
  return verdict == Verdict::does_not_hold ? "does not hold" : "could not be tested here";
}

Claim Claim::untested(std::string reason, std::string found) const {
  return {text, published, std::move(found), Verdict::untested, std::move(reason)};
}

Claim Claim::decided(bool holds, std::string found, std::string test) const {
  return {text, published, std::move(found), holds ? Verdict::holds : Verdict::does_not_hold,
          std::move(test)};
}

Estimate median_of(const Samples& series) {
  if (!series.spread || series.samples.empty()) return {series.median, 0.05};
  // A median's error is about 1.25 times a mean's.
  return {series.median, 1.25 * *series.spread / std::sqrt(real(series.samples.size()))};
}

Estimate operator/(Estimate top, Estimate bottom) {
  return {top.value / bottom.value, std::hypot(top.error, bottom.error)};
}

Estimate operator*(double factor, Estimate estimate) {
  return {factor * estimate.value, estimate.error};
}

Claim decide(const Claim& claim, Estimate estimate, Band band, std::string found,
             std::string test) {
  if (std::isinf(estimate.error)) return claim.untested(busy_host, std::move(found));
  const double low = estimate.value * (1 - 2 * estimate.error);
  const double high = estimate.value * (1 + 2 * estimate.error);
  const bool inside = (low >= band.least || band.least == 0) && high <= band.most;
  if (inside || high < band.least || low > band.most) {
    return claim.decided(inside, std::move(found), std::move(test));
  }
  return claim.untested(
      fmt::format("{}; the noise of ±{:.1f}% is too great to tell", test, 200 * estimate.error),
      std::move(found));
}

Claim judge_hashes(const Claim& claim, std::span<const KnownAnswer> printed,
                   std::span<const KnownAnswer> computed) {
  std::size_t found = 0;
  std::size_t equal = 0;
  for (const KnownAnswer& answer : printed) {
    const auto own = std::ranges::find_if(computed, [&](const KnownAnswer& other) {
      return other.params->describe() == answer.params->describe() &&
             other.input.password == answer.input.password && other.input.salt == answer.input.salt;
    });
    if (own == computed.end()) continue;
    ++found;
    if (own->hash == answer.hash) ++equal;
  }
  if (equal == found && found < printed.size()) return claim.untested("they were not computed");
  return claim.decided(equal == found, fmt::format("{} of {} are equal", equal, printed.size()),
                       "each is computed again, and must be the same");
}

}  // namespace gpubench::study
