#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/record.hpp"

// The answer of one `tune`, gathered from its records.
namespace gpubench::advice {

struct AdvisedSet {
  Record defender{};
  Advice advice{};
  std::optional<Ceiling> ceiling{};
  std::optional<double> measured_rate{};   // the attacker's
  std::optional<double> raised_ceiling{};  // today's, where the record's is lower
  std::optional<PublishedRate> published{};

  [[nodiscard]] std::string scheme() const { return defender.params->scheme().name; }
  [[nodiscard]] double core_seconds() const {
    const std::uint64_t cores = std::min(defender.params->parallelism(), advice.budget.cores);
    return advice.load.value_or(Load{}).hash_seconds * real(cores);
  }
  // Whether it was run, with right hashes, and met the budget.
  [[nodiscard]] bool fits() const {
    return defender.figures && advice.load && advice.limit.empty();
  }
};

struct Answer {
  Budget budget{};
  DeviceInfo attacker{};
  std::vector<AdvisedSet> choices{};  // one for each scheme that fits
  std::vector<AdvisedSet> runners_up{};
  std::vector<AdvisedSet> refusals{};   // one for each scheme that does not, or that failed
  std::vector<AdvisedSet> libraries{};  // those that do not fit, or that failed, too
  std::vector<AdvisedSet> compared{};   // for the verdict, in place of their schemes' choices
  std::vector<AdvisedSet> withdrawn{};
  std::optional<AdvisedSet> current{};
  std::uint64_t missing = 0;  // records, so that this is only a part of the answer

  // Whether the choice is today's own record, and not a search's.
  [[nodiscard]] bool keeps(const AdvisedSet& choice) const {
    return current && current->advice.load && choice.advice.load &&
           current->advice.load->hash_samples == choice.advice.load->hash_samples &&
           current->defender.params->describe() == choice.defender.params->describe();
  }
};

bool has_answer(std::span<const Record> records);
// The last answer among the records, or that of `run`. Its attacker is `against` if that is given;
// else the last GPU that was measured on every choice; else the one that it was ranked against.
// Throws a UsageError if there is no answer, or no record of `against`.
Answer gather(std::span<const Record> records, const std::string& against = "",
              const std::string& run = "");

}  // namespace gpubench::advice
