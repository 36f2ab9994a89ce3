#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "measure/records/record.hpp"

namespace gpubench {

// The tuner's estimate for one tuning. The figures are 0 if it failed or was not tried.
struct Trial {
  Tuning tuning{};          // as asked for: an open batch follows the memory free at the time
  std::uint64_t batch = 0;  // as granted
  std::uint64_t memory_bytes = 0;
  double seconds = 0;  // of one run
  double rate = 0;

  bool operator==(const Trial&) const = default;
};

// What the tuner found.
struct Tuned {
  Trial fastest{};
  std::vector<Trial> trials{};  // all that ran
  std::string source{};         // as in Figures::tuning_source
  std::vector<std::string> untried{};
  double budget = std::numeric_limits<float>::max();  // that cut the search short, if any did
  // The rest is not remembered.
  std::vector<std::string> notes{};
  // The failures since the last trial that ran. If the device is lost, the cause is among them.
  std::vector<std::string> faults{};
  double compile_seconds = 0;
};

// "four-lane, group 64, depth 2"
std::string describe(const Tuning& tuning);

// A slow attacker makes weak parameters look fine, so no more of the rate is given up for time.
inline constexpr double most_rate_given_up = 0.2;

// The fastest trial whose batch takes at most `seconds`. If none within most_rate_given_up does,
// it is the fastest that takes at most twice as long as the shortest of those.
Trial choose(const Tuned& tuned, double seconds);

// The rate of each batch that was tried with this tuning.
std::vector<CurvePoint> curve_of(const Tuned& tuned, Tuning tuning);

// The form in which it is remembered.
std::string to_text(const Tuned& tuned);
// Nothing if the text is damaged.
std::optional<Tuned> tuned_from_text(std::string_view text);

}  // namespace gpubench
