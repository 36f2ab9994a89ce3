#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/arithmetic.hpp"
#include "measure/records/files/vectors.hpp"
#include "measure/records/samples.hpp"

namespace gpubench::study {

enum class Verdict : std::uint8_t { holds, does_not_hold, untested };
// "holds", "does not hold" or "could not be tested here"
std::string_view name_of(Verdict verdict);

struct Claim {
  std::string text;
  std::string published;
  std::string ours{};
  Verdict verdict = Verdict::untested;
  std::string why{};  // the test that was applied, or what is lacking

  [[nodiscard]] Claim untested(std::string reason, std::string found = "") const;
  [[nodiscard]] Claim decided(bool holds, std::string found, std::string test) const;
};

// A measured figure, and how far off it may be.
struct Estimate {
  double value = 0;
  double error = 0;  // a standard error, as a share of the value; infinite if the host was busy
};
// One sample has no spread to go by, and is taken to be good to 5%.
Estimate median_of(const Samples& series);
Estimate operator/(Estimate top, Estimate bottom);
Estimate operator*(double factor, Estimate estimate);

inline constexpr const char* busy_host = "the host was busy; give --force on a quiet machine";
inline constexpr const char* no_gpu = "no GPU was measured";

struct Band {
  double least = 0;
  double most = HUGE_VAL;
};
// Holds inside the band and not outside. Within two errors of its edge, noise would decide, so the
// claim is left untested.
Claim decide(const Claim& claim, Estimate estimate, Band band, std::string found, std::string test);

// Whether `computed` has the hashes that a source prints.
Claim judge_hashes(const Claim& claim, std::span<const KnownAnswer> printed,
                   std::span<const KnownAnswer> computed);

}  // namespace gpubench::study
