#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/published.hpp"
#include "eval/record.hpp"

// The answer of one `tune`, gathered from its records.
namespace gpubench::advice {

struct Entry {
  eval::Record defender{};
  eval::Advice advice{};
  std::optional<eval::Ceiling> ceiling{};
  std::optional<double> measured_rate{};   // the attacker's
  std::optional<double> raised_ceiling{};  // today's, where the record's is lower
  std::optional<eval::PublishedRate> published{};

  [[nodiscard]] std::string scheme() const { return defender.params->scheme(); }
};

struct Answer {
  eval::Budget budget{};
  DeviceInfo attacker{};
  std::vector<Entry> choices{};  // one for each scheme that fits
  std::vector<Entry> runners_up{};
  std::vector<Entry> refusals{};  // one for each scheme that does not, or that failed
};

// The last answer among the records. Its attacker is `against` if that is given; else the last GPU
// that was measured on every choice; else the one that it was ranked against. Throws a UsageError
// if there is no answer, or no record of `against`.
Answer gather(std::span<const eval::Record> records, const std::string& against = "");

// Which scheme costs the attacker more, in a sentence or two.
std::string verdict(const Answer& answer);

// Which limit binds and what would fit, or how the defender failed.
std::string explain_refusal(const Entry& entry);

// All that `tune` prints.
std::string format_answer(const Answer& answer);

}  // namespace gpubench::advice
